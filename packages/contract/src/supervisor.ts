import type { AnalysisOutcome } from "./page-speed.ts";
import type { HttpService } from "./service.ts";

/** `selvedge start` itself, as the gateway and the API see it. On Cloudflare there is none. */
export type Supervisor = Pick<HttpService, "fetch">;

export interface SupervisorCalls {
  /** Whether each process would answer a call. One that is asleep would. */
  health: Record<string, boolean>;
  /** Prometheus text for every process. */
  metrics: string;
  /** Answers once every gateway process has the zone's latest revision. */
  "zone-changed": null;
  /** Takes a cache invalidation, and answers once every gateway process has made it. */
  invalidate: null;
  "is-disk-full": boolean;
  /** Hands an `AnalysisRequest` to a gateway process. */
  "analyze-page": AnalysisOutcome;
}

export async function callSupervisor<Name extends keyof SupervisorCalls>(
  supervisor: Supervisor,
  name: Name,
  argument?: object,
): Promise<SupervisorCalls[Name]> {
  const init = { method: "POST", body: JSON.stringify(argument) };
  const reply = await supervisor.fetch(new Request(`http://supervisor/${name}`, init));
  if (!reply.ok) throw new Error(`The supervisor answered ${reply.status} to ${name}`);
  return (await reply.json()) as SupervisorCalls[Name];
}

/** What one gateway process has counted since it was last asked, by Prometheus series. */
export type Counts = Record<string, number>;

/** The fields of a `request` line in the log. */
export type AccessEntry = {
  request_id: string;
  ip: string;
  method: string;
  host: string;
  path: string;
  protocol: string | undefined;
  status: number;
  bytes: number | undefined;
  cache: string | undefined;
  ms: number;
  referer: string | undefined;
  user_agent: string | undefined;
};
