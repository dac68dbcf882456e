import { defineLazy, isObject } from "@selvedge/openapi-index";
import { messageOf } from "../failure.ts";
import type { Attempt, ExecuteGlobals, Host, HostMessage } from "../sandbox/protocol.ts";
import { defineMisplaced, memberOf, namespace, unwrap, withHidden } from "./namespace.ts";
import { plainData, plainRequest } from "./plain-data.ts";

/** Defines `api`, `apis`, `cloudflare`, `mcp` and the variables. Returns who is being waited for. */
export function defineExecuteGlobals(globals: ExecuteGlobals, host: Host): () => string[] {
  const waiting = new Map<Error, string>();

  async function ask(label: string, message: () => Promise<HostMessage>): Promise<unknown> {
    // Made before any await, so that its stack has the line of the script's call.
    const blame = new Error();
    waiting.set(blame, label);
    try {
      return unwrap(await host(await message()), blame);
    } catch (error) {
      throw Object.assign(blame, { message: messageOf(error) });
    } finally {
      waiting.delete(blame);
    }
  }

  const apis: Record<string, object> = {};
  for (const [api, variables] of Object.entries(globals.apis)) {
    const request = async (options: unknown) => {
      const message = async () =>
        ({ type: "request", api, request: await plainRequest(options) }) as const;
      return exposeGraphqlData(await ask(`apis.${api}`, message));
    };
    apis[api] = defineVariables({ request }, variables);
  }
  const mcp: Record<string, object> = {};
  for (const server of globals.servers) {
    const call = (tool: unknown, args: unknown) =>
      ask(`mcp.${server}`, async () => ({
        type: "call",
        server,
        tool,
        args: await plainData(args),
      }));
    const name = memberOf("mcp", server);
    mcp[server] = namespace(
      name,
      { call },
      `Use ${name}.call(tool, args). The search tool lists the tools.`,
    );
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
  return () => [...new Set(waiting.values())];
}

function defineVariables<T extends object>(target: T, variables: Record<string, Attempt<string>>) {
  for (const [name, attempt] of Object.entries(variables)) {
    defineLazy(target, name, () => unwrap(attempt));
  }
  return target;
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
