import { CodeMode } from "@selvedge/codemode";
import { configOf, isLocal, OWN_API } from "@selvedge/config";
import { spareSandboxes } from "@selvedge/contract/sandbox";
import { allows, isScope, type Principal } from "@selvedge/contract/scopes";
import { audit } from "./audit.ts";
import type { Env } from "./env.ts";
import { type Agent, configuredApi, ownApi, upstreamOptions } from "./upstreams.ts";

let codeMode: CodeMode<Agent> | undefined;

/** Serves MCP to an authenticated caller, within their scopes. */
export function serveMcp(request: Request, env: Env, principal: Principal): Promise<Response> {
  codeMode ??= createCodeMode(env);
  const permits = (scope: string) => isScope(scope) && allows(principal.scopes, scope);
  return codeMode.fetch(request, { principal, permits });
}

function createCodeMode(env: Env): CodeMode<Agent> {
  const { apis, mcp_servers, default_api, codemode } = configOf(env);
  const spares = spareSandboxes(codemode.sandboxes).flatMap((binding) => env[binding] ?? []);
  return new CodeMode<Agent>({
    serverInfo: { name: "selvedge", version: "0.1.0" },
    sandbox: isLocal(env) ? [env.SANDBOX, ...spares] : env.SANDBOX,
    defaultApi: default_api,
    apis: {
      [OWN_API]: ownApi(env),
      ...mapValues(apis, (api, name) => configuredApi(name, api, env)),
    },
    mcpServers: mapValues(mcp_servers, (to) => ({ url: to.url, ...upstreamOptions(to, env) })),
    limits: {
      timeoutMs: codemode.timeout_ms,
      maxRequests: codemode.max_requests,
      maxResultLength: codemode.max_result_length,
    },
    onExecute: (execution, { principal }) => audit(env, execution, principal),
  });
}

function mapValues<T, U>(table: Record<string, T>, convert: (value: T, name: string) => U) {
  return Object.fromEntries(
    Object.entries(table).map(([name, value]) => [name, convert(value, name)]),
  );
}
