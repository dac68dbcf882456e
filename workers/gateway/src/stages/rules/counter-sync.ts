import { nearHome } from "@selvedge/config";
import { errorMessage, log } from "@selvedge/platform";
import { sha256 } from "@selvedge/platform/sha256";
import { Replica } from "@selvedge/rate-limit";
import type { Scope } from "../../analytics/recorder.ts";
import type { Env } from "../../env.ts";

/** An isolate reports at most this often. It bounds the load on the objects, and their lag. */
const SYNC_EVERY_MS = 250;
const SHARDS = 8;
/** A report that is this late lost its request's context, and another takes its place. */
const OVERDUE_MS = 2_000;

/** This isolate's copy of the counters, from which every decision is made. */
export const replica = new Replica();

let lastSyncAt = 0;
let scheduledFor = 0;

/** Arranges for the replica's news to be reported after the response, never before it. */
export function syncSoon({ env, ctx }: Scope): void {
  const now = Date.now();
  if (!replica.hasNews || now < scheduledFor + OVERDUE_MS) return;
  scheduledFor = Math.max(now, lastSyncAt + SYNC_EVERY_MS);
  ctx.waitUntil(scheduler.wait(scheduledFor - now).then(() => syncCounters(env)));
}

export async function digest(text: string): Promise<string> {
  return (await sha256(text)).slice(0, 32);
}

/** Reports now. Never rejects. */
export async function syncCounters(env: Env): Promise<void> {
  lastSyncAt = Date.now();
  scheduledFor = 0;
  // Keys hold addresses, cookies and API keys, so only their digests are stored.
  const entries = await Promise.all(
    replica.drain().map(async (report) => ({ report, key: await digest(report.key) })),
  );
  const shards = Map.groupBy(entries, ({ key }) => Number.parseInt(key.slice(0, 2), 16) % SHARDS);
  await Promise.all(
    Array.from(shards, async ([shard, batch]) => {
      try {
        const counters = env.RATE_COUNTERS.getByName(`shard-${shard}`, nearHome(env));
        const totals = await counters.add(batch.map(({ report, key }) => ({ ...report, key })));
        for (const [index, { report }] of batch.entries()) {
          const total = totals[index];
          if (total) replica.absorb(report.key, total);
        }
      } catch (error) {
        log("warn", "rate_limit.sync_failed", { shard, error: errorMessage(error) });
      }
    }),
  );
}
