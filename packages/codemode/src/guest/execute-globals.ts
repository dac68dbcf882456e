import { defineLazy } from "@selvedge/openapi-index";
import { errorMessage } from "@selvedge/platform/log";
import { memberOf } from "../member.ts";
import type { ApiResult, Attempt, ExecuteGlobals, Host, HostMessage } from "../sandbox/protocol.ts";
import { namespace, unwrap } from "./namespace.ts";
import { plainData, plainRequest } from "./plain-data.ts";
import { forScript } from "./reply.ts";

/** Defines `api`, `apis`, `cloudflare`, `mcp` and the variables. Returns who is being waited for. */
export function defineExecuteGlobals(
  globals: ExecuteGlobals,
  host: Host,
  notices: Set<string>,
): () => string[] {
  const waiting = new Map<Error, string>();

  async function ask(label: string, message: () => Promise<HostMessage>): Promise<unknown> {
    // Made before any await, so that its stack has the line of the script's call.
    const blame = new Error();
    waiting.set(blame, label);
    try {
      return unwrap(await host(await message()), blame);
    } catch (error) {
      throw Object.assign(blame, { message: errorMessage(error) });
    } finally {
      waiting.delete(blame);
    }
  }

  const apis: Record<string, object> = {};
  for (const [api, variables] of Object.entries(globals.apis)) {
    const request = async (options: unknown) => {
      const message = async () =>
        ({ type: "request", api, request: await plainRequest(options) }) as const;
      return forScript((await ask(`apis.${api}`, message)) as ApiResult, notices);
    };
    const name = memberOf("apis", api);
    const advice = `Use ${name}.request({method, path}).`;
    apis[api] = namespace(name, defineVariables({ request }, variables), advice);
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
  if (defaultApi !== undefined) {
    Object.assign(globalThis, { api: apis[defaultApi], cloudflare: apis[defaultApi] });
  }
  Object.assign(defineVariables(globalThis, globals.variables), {
    apis: namespace("apis", apis),
    mcp: namespace("mcp", mcp),
  });
  return () => [...new Set(waiting.values())];
}

function defineVariables<T extends object>(target: T, variables: Record<string, Attempt<string>>) {
  for (const [name, attempt] of Object.entries(variables)) {
    defineLazy(target, name, () => unwrap(attempt));
  }
  return target;
}
