import { defineLazy } from "@selvedge/openapi-index";
import { memberOf } from "../member.ts";
import type { ApiResult, Attempt, ExecuteGlobals } from "../sandbox/protocol.ts";
import type { HostLink } from "./host-link.ts";
import { namespace, unwrap } from "./namespace.ts";
import { plainData, plainRequest } from "./plain-data.ts";
import { forScript } from "./reply.ts";

/** Defines `api`, `apis`, `cloudflare`, `mcp` and the variables. */
export function defineExecuteGlobals(
  globals: ExecuteGlobals,
  link: HostLink,
  notices: Set<string>,
) {
  const apis: Record<string, object> = {};
  for (const [api, variables] of Object.entries(globals.apis)) {
    const request = async (options: unknown) => {
      const message = async () =>
        ({ type: "request", api, request: await plainRequest(options) }) as const;
      return forScript((await link.ask(`apis.${api}`, message)) as ApiResult, notices);
    };
    const paginate = (options: unknown, max?: unknown) =>
      link.ask(`apis.${api}`, async () => ({
        type: "paginate",
        api,
        request: await plainRequest(options),
        max,
      }));
    const name = memberOf("apis", api);
    const advice = `Use ${name}.request({method, path}).`;
    apis[api] = namespace(name, defineVariables({ request, paginate }, variables), advice);
  }
  const mcp: Record<string, object> = {};
  for (const server of globals.servers) {
    const call = (tool: unknown, args: unknown) =>
      link.ask(`mcp.${server}`, async () => ({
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
  if (defaultApi !== undefined) {
    Object.assign(globalThis, { api: apis[defaultApi], cloudflare: apis[defaultApi] });
  }
  Object.assign(defineVariables(globalThis, globals.variables), {
    apis: namespace("apis", apis),
    mcp: namespace("mcp", mcp),
  });
}

function defineVariables<T extends object>(target: T, variables: Record<string, Attempt<string>>) {
  for (const [name, attempt] of Object.entries(variables)) {
    defineLazy(target, name, () => unwrap(attempt));
  }
  return target;
}
