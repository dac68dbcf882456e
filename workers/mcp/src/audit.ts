import { type CodeModeOptions, type Execution, redact } from "@selvedge/codemode";
import { configOf, readSecret, secretNames } from "@selvedge/config";
import type { AuditEntry } from "@selvedge/contract/agents";
import type { Agent } from "./agent.ts";
import type { Env } from "./env.ts";

/** Hooks that write an entry before each script runs, and complete it afterwards. */
export function auditHooks(env: Env): Pick<CodeModeOptions<Agent>, "beforeExecute" | "onExecute"> {
  const rows = new WeakMap<Execution, number>();
  return {
    async beforeExecute(execution, agent) {
      rows.set(execution, await env.API.beginAudit(entryOf(env, execution, agent)));
    },
    async onExecute(execution, agent) {
      const row = rows.get(execution);
      if (row !== undefined) await env.API.finishAudit(row, entryOf(env, execution, agent));
    },
  };
}

/** A script's error is left out: it can quote data that the log's readers have no scope for. */
function entryOf(env: Env, execution: Execution, { principal: { id, name } }: Agent): AuditEntry {
  const { code, error, requests, startedAt, durationMs, dryRun } = execution;
  const secrets = secretNames(configOf(env)).flatMap((each) => readSecret(env, each)?.trim() ?? []);
  return {
    startedAt,
    caller: { id, name },
    code: redact(code, secrets),
    dryRun,
    durationMs,
    failed: error !== null,
    requests: requests.map((request) => ({ ...request, path: redact(request.path, secrets) })),
  };
}
