import { defineLazy, isObject } from "@selvedge/openapi-index";
import type { Attempt, ExecuteGlobals, Host, HostMessage } from "../sandbox/protocol.ts";
import { defineMisplaced, namespace, unwrap, withHidden } from "./namespace.ts";

/** Defines `api`, `apis`, `cloudflare`, `mcp` and the variables. Returns the calls under way. */
export function defineExecuteGlobals(globals: ExecuteGlobals, host: Host): Set<string> {
  const waiting = new Set<string>();

  async function ask(label: string, message: () => Promise<HostMessage>): Promise<unknown> {
    // Made before any await, so that its stack has the line of the script's call.
    const blame = new Error();
    waiting.add(label);
    try {
      return unwrap(await host(await message()), blame);
    } finally {
      waiting.delete(label);
    }
  }

  const apis: Record<string, object> = {};
  for (const [api, variables] of Object.entries(globals.apis)) {
    const request = async (options: unknown) => {
      const message = async () =>
        ({ type: "request", api, request: await cloneable(options) }) as const;
      return exposeGraphqlData(await ask(`apis.${api}`, message));
    };
    apis[api] = defineVariables({ request }, variables);
  }
  const mcp: Record<string, object> = {};
  for (const server of globals.servers) {
    const call = (tool: unknown, args: unknown) =>
      ask(`mcp.${server}`, async () => ({ type: "call", server, tool, args }));
    mcp[server] = { call };
  }

  const { defaultApi } = globals;
  if (defaultApi === undefined) {
    defineMisplaced(["api", "cloudflare"], "you may not use the default API. See apis and mcp");
  } else {
    Object.assign(globalThis, { api: apis[defaultApi], cloudflare: apis[defaultApi] });
  }
  Object.assign(defineVariables(globalThis, globals.variables), {
    apis: namespace("apis", apis),
    mcp: namespace("mcp", mcp),
  });
  defineMisplaced(["spec", "specs", "searchAll"], "read API documents with the search tool");
  return waiting;
}

function defineVariables<T extends object>(target: T, variables: Record<string, Attempt<string>>) {
  for (const [name, attempt] of Object.entries(variables)) {
    defineLazy(target, name, () => unwrap(attempt));
  }
  return target;
}

/** Rewrites the web types in a request as the plain data that RPC can carry. */
async function cloneable(options: unknown): Promise<unknown> {
  if (!isObject(options)) return options;
  const request = { ...options };
  const { body, query, headers } = request;
  if (query instanceof URLSearchParams) request.query = query.toString();
  if (headers instanceof Headers) request.headers = Object.fromEntries(headers);
  if (body instanceof FormData || body instanceof URLSearchParams || body instanceof Blob) {
    const encoded = new Response(body);
    const type = encoded.headers.get("content-type") || undefined;
    // Only the generated type knows the boundary between the parts.
    request.contentType = body instanceof FormData ? type : (request.contentType ?? type);
    request.body = await encoded.bytes();
  } else if (
    isObject(body) &&
    Object.values(body)
      .flat()
      .some((one) => one instanceof Blob)
  ) {
    const fields = Object.entries(body).map(async ([name, value]) => [name, await filePart(value)]);
    request.body = Object.fromEntries(await Promise.all(fields));
    request.contentType ??= "multipart/form-data";
  }
  return request;
}

async function filePart(value: unknown): Promise<unknown> {
  if (Array.isArray(value)) return Promise.all(value.map(filePart));
  if (!(value instanceof Blob)) return value;
  const filename = value instanceof File ? value.name : "blob";
  return { filename, contentType: value.type, data: await value.bytes() };
}

/** Scripts for Cloudflare's server read `result.viewer`, where others read `result.data.viewer`. */
function exposeGraphqlData(reply: unknown): unknown {
  if (!isObject(reply) || reply.graphql !== true) return reply;
  const { graphql: _marker, ...response } = reply;
  const { result } = response;
  if (isObject(result) && isObject(result.data)) {
    const fields = Object.entries(result.data).filter(([name]) => !(name in result));
    withHidden(result, Object.fromEntries(fields));
  }
  return response;
}
