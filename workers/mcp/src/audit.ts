import { type Execution, redact } from "@selvedge/codemode";
import { configOf, readSecret, secretNames } from "@selvedge/config";
import type { Principal } from "@selvedge/contract/scopes";
import type { Env } from "./env.ts";

/** A script's error is left out: it can quote data that the log's readers have no scope for. */
export function audit(env: Env, execution: Execution, { id, name }: Principal): Promise<void> {
  const { code, error, requests, startedAt, durationMs, dryRun } = execution;
  const secrets = secretNames(configOf(env)).flatMap((each) => readSecret(env, each)?.trim() ?? []);
  return env.API.audit({
    startedAt,
    caller: { id, name },
    code: redact(code, secrets),
    dryRun,
    durationMs,
    failed: error !== null,
    requests: requests.map((request) => ({ ...request, path: redact(request.path, secrets) })),
  });
}
