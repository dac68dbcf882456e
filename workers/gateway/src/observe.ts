import type { AccessEntry, Counts } from "@selvedge/contract/supervisor";
import { log } from "@selvedge/platform";
import { declaredLength } from "@selvedge/platform/streams";
import type { Visit } from "./visit.ts";

const BUCKETS_MS = [1, 5, 10, 25, 50, 100, 250, 500, 1_000, 2_500, 10_000, Infinity];
const MAX_FIELD_LENGTH = 2_048;

/** By cache status. */
const tallies = new Map<string, { bytes: number; byStatus: Record<number, number> }>();
const buckets = BUCKETS_MS.map(() => 0);
let totalMs = 0;

/** Counts a response for the metrics, and logs it if the owner wants that, once its size is known. */
export function observe(visit: Visit, response: Response): void {
  const ms = Date.now() - visit.arrived;
  const { sentBytes } = visit.trace.seen;
  const hasBody = visit.request.method !== "HEAD" && response.status !== 304;
  if (sentBytes) visit.ctx.waitUntil(sentBytes.then((bytes) => note(visit, response, ms, bytes)));
  else note(visit, response, ms, hasBody ? declaredLength(response.headers) : 0);
}

function note(visit: Visit, { status }: Response, ms: number, bytes: number | undefined): void {
  const { request, url, client, trace } = visit;
  const cache = trace.seen.cache?.status;
  const tally = tallies.get(cache ?? "none") ?? { bytes: 0, byStatus: {} };
  tallies.set(cache ?? "none", tally);
  tally.bytes += bytes ?? 0;
  tally.byStatus[status] = (tally.byStatus[status] ?? 0) + 1;
  const bucket = BUCKETS_MS.findIndex((bound) => ms <= bound);
  buckets[bucket] = (buckets[bucket] ?? 0) + 1;
  totalMs += ms;
  if (!visit.config.access_log) return;

  const field = (name: string) => request.headers.get(name)?.slice(0, MAX_FIELD_LENGTH);
  // Queries are left out: they are where sites put one-time links and keys.
  log("info", "request", {
    ip: client.ip,
    method: request.method,
    host: url.host,
    path: url.pathname.slice(0, MAX_FIELD_LENGTH),
    protocol: request.cf?.httpProtocol as string | undefined,
    status,
    bytes,
    cache,
    ms,
    referer: field("referer")?.split(/[?#]/)[0],
    user_agent: field("user-agent"),
    request_id: client.requestId,
  } satisfies AccessEntry);
}

/** Hands over what has been counted, and starts again from nothing. */
export function takeCounts(): Counts {
  const counts: Counts = {};
  for (const [cache, { bytes, byStatus }] of tallies) {
    counts[`selvedge_response_bytes_total{cache="${cache}"}`] = bytes;
    for (const [status, count] of Object.entries(byStatus)) {
      counts[`selvedge_requests_total{status="${status}",cache="${cache}"}`] = count;
    }
  }
  let total = 0;
  for (const [index, bound] of BUCKETS_MS.entries()) {
    total += buckets[index] ?? 0;
    const le = bound === Infinity ? "+Inf" : bound / 1000;
    counts[`selvedge_response_seconds_bucket{le="${le}"}`] = total;
  }
  counts.selvedge_response_seconds_sum = totalMs / 1000;
  counts.selvedge_response_seconds_count = total;
  tallies.clear();
  buckets.fill(0);
  totalMs = 0;
  return counts;
}
