import { WorkerEntrypoint } from "cloudflare:workers";
import { errorMessage, log, withDeadline } from "@selvedge/platform";
import type { Decision, Policy } from "@selvedge/rate-limit";
import type { Scope } from "../../analytics/recorder.ts";
import type { Env } from "../../env.ts";
import { replica, syncCounters, syncSoon } from "./counter-sync.ts";

declare module "../../env.ts" {
  interface Env {
    /** Only where `selvedge start` runs several gateway processes. */
    COUNTERS?: Pick<SharedCounters, "charge" | "flush">;
  }
}

/** Long enough for the process to start. */
const ANSWER_WITHIN_MS = 3_000;
/** After a failure each gateway counts for itself, for this long. */
const OUTAGE_MS = 5_000;

export interface Charge {
  key: string;
  policy: Policy;
  cost: number;
  /** False if the request is only counted. */
  mayRefuse: boolean;
}

let open: { charges: Charge[]; decisions: Promise<Decision[]> } | undefined;
let previous: Promise<unknown> | undefined;
let downUntil = 0;

/** Counts a request, unless the limit refuses it. Never rejects. */
export function charge(scope: Scope, one: Charge): Decision | Promise<Decision> {
  const counters = scope.env.COUNTERS;
  if (!counters || Date.now() < downUntil) return chargeHere(scope, one);
  // Charges that come while a call is under way share the next call.
  if (!open) {
    const charges: Charge[] = [];
    const send = async () => {
      await previous;
      open = undefined;
      return withDeadline(counters.charge(charges), ANSWER_WITHIN_MS);
    };
    open = { charges, decisions: send() };
    previous = open.decisions.catch((error) => {
      downUntil = Date.now() + OUTAGE_MS;
      log("warn", "rate_limit.sync_failed", { error: errorMessage(error) });
    });
    scope.ctx.waitUntil(previous);
  }
  const index = open.charges.push(one) - 1;
  return withDeadline(open.decisions, ANSWER_WITHIN_MS).then(
    (decisions) => decisions[index] as Decision,
    () => chargeHere(scope, one),
  );
}

/** Saves the counts, wherever they are. */
export async function flushCounters(env: Env): Promise<void> {
  await Promise.all([syncCounters(env), previous?.then(() => env.COUNTERS?.flush())]);
}

function chargeHere(scope: Scope, { key, policy, cost, mayRefuse }: Charge): Decision {
  const now = Date.now();
  const decision: Decision = mayRefuse ? replica.check(key, policy, now, cost) : { allowed: true };
  // A count of 0 is reported too: the answer is how this isolate hears what others counted.
  if (decision.allowed) replica.count(key, policy, now, cost);
  syncSoon(scope);
  return decision;
}

/** Runs in a process of its own and decides for every gateway process, so a limit stays exact. */
export class SharedCounters extends WorkerEntrypoint<Env> {
  async charge(charges: Charge[]): Promise<Decision[]> {
    const scope = { env: this.env, ctx: this.ctx };
    return charges.map((each) => chargeHere(scope, each));
  }

  flush(): Promise<void> {
    return syncCounters(this.env);
  }
}
