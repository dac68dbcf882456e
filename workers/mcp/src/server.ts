import { CodeMode } from "@selvedge/codemode";
import { configOf, isLocal, OWN_API } from "@selvedge/config";
import { LEXICON_FILE, spareSandboxes } from "@selvedge/contract/sandbox";
import type { Agent } from "./agent.ts";
import { auditHooks } from "./audit.ts";
import { CompiledFile } from "./compiled-file.ts";
import type { Env } from "./env.ts";
import { configuredApi, ownApi, upstreamOptions } from "./upstreams.ts";

let codeMode: CodeMode<Agent> | undefined;

/** Serves MCP to an authenticated caller, within their scopes. */
export function serveMcp(request: Request, env: Env, agent: Agent): Promise<Response> {
  codeMode ??= createCodeMode(env);
  return codeMode.fetch(request, agent);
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
    mcpServers: mapValues(mcp_servers, (to, name) => ({
      url: to.url,
      ...upstreamOptions(`mcp.${name}`, to, env),
    })),
    limits: {
      timeoutMs: codemode.timeout_ms,
      maxRequests: codemode.max_requests,
      maxResultLength: codemode.max_result_length,
    },
    lexicon: new CompiledFile(env, LEXICON_FILE),
    elicit: codemode.elicit,
    approveAt: ({ origin }) => `${origin}/_edge/#/agents`,
    ...auditHooks(env),
  });
}

function mapValues<T, U>(table: Record<string, T>, convert: (value: T, name: string) => U) {
  return Object.fromEntries(
    Object.entries(table).map(([name, value]) => [name, convert(value, name)]),
  );
}
