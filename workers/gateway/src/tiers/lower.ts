import type { Client } from "@selvedge/contract/client";
import type { Change } from "@selvedge/http-cache";
import { fillHeaders } from "@selvedge/http-cache";
import type { Invalidation, Reply } from "@selvedge/http-cache/engine";
import { errorMessage, log, withDeadline } from "@selvedge/platform";
import { ignore } from "@selvedge/platform/streams";
import { acceptedEncodings } from "../upstream/headers.ts";
import type { Outgoing, RoutedVisit } from "../visit.ts";
import { regionOf, shardIn, shardOf } from "./placement.ts";
import { decode, encode, type Report, TIER_HEADER, type UpperTierStub } from "./protocol.ts";

/** A slow answer may be the origin's, so the tier is asked this often whether it is alive. */
const PING_EVERY_MS = 2000;
const PING_DEADLINE_MS = 2000;
/** How long an isolate goes straight to the origin after the tier has failed it. */
const OUTAGE_MS = 10_000;

let downUntil = 0;

/** The upper tier's reply, or undefined if there is no tier or it does not answer. */
export async function askUpperTier(
  visit: RoutedVisit,
  outgoing: Outgoing,
): Promise<Reply | undefined> {
  const region = Date.now() >= downUntil && regionOf(visit);
  if (!region) return undefined;
  const shard = shardIn(visit.env, region, shardOf(visit, visit.route.url));
  try {
    const response = await whileAlive(shard, (signal) =>
      shard.fetch("http://upper-tier/", {
        method: outgoing.method,
        headers: headersFor(visit, outgoing),
        redirect: "manual",
        encodeResponseBody: "manual",
        signal,
      }),
    );
    return replyFrom(visit, outgoing, response);
  } catch (error) {
    downUntil = Date.now() + OUTAGE_MS;
    log("warn", "tier.failed", { request_id: visit.client.requestId, error: errorMessage(error) });
    return undefined;
  }
}

function headersFor(visit: RoutedVisit, { headers: asked, derivation }: Outgoing): Headers {
  const { request, url, client, route, zone } = visit;
  // A derivation is negotiated, and its sources' rules applied, from the visitor's own fields.
  const headers = derivation ? fillHeaders(request.headers) : new Headers(asked);
  if (derivation) for (const [name, value] of asked) headers.set(name, value);
  headers.set("accept-encoding", acceptedEncodings(request));
  const { origin, pathname, search } = route.target;
  const question = {
    url: url.href,
    client: derivation ? client : senderOf(asked, client),
    route: { ...route, url: route.url.href, target: { origin, pathname, search } },
    revision: zone.revision,
    derivedKey: derivation?.key,
  };
  headers.set(TIER_HEADER, encode(question));
  return headers;
}

/** The cache may ask as a stranger, and the upper tier makes these fields anew from the client. */
function senderOf(asked: Headers, client: Client): Client {
  const country = asked.get("cf-ipcountry") ?? undefined;
  return { ...client, ip: asked.get("x-real-ip") ?? client.ip, geo: { ...client.geo, country } };
}

function replyFrom({ trace }: RoutedVisit, { derivation }: Outgoing, response: Response) {
  const { status, statusText, body } = response;
  const report = decode<Report>(response.headers);
  if (!report || report.failure) body?.cancel().catch(ignore);
  // It is alive, and declines this one request.
  if (!report) return undefined;
  const { isHit, freshFor, madeFrom, failure, originServer } = report;
  if (originServer) trace.add({ originServer });
  if (failure) return { failure };

  derivation?.madeFrom.push(...madeFrom);
  const headers = new Headers(response.headers);
  headers.delete(TIER_HEADER);
  const init = { status, statusText, headers, encodeBody: "manual" } as const;
  return { response: new Response(body, init), cached: { isHit, freshFor } };
}

async function whileAlive<T>(shard: UpperTierStub, ask: (signal: AbortSignal) => Promise<T>) {
  const abort = new AbortController();
  const dead = Promise.withResolvers<never>();
  const pinger = setInterval(
    () => withDeadline(shard.ping(), PING_DEADLINE_MS).catch(dead.reject),
    PING_EVERY_MS,
  );
  try {
    return await Promise.race([ask(abort.signal), dead.promise]);
  } catch (error) {
    abort.abort();
    throw error;
  } finally {
    clearInterval(pinger);
  }
}

/** Never rejects: the change has been made, and its response must reach the visitor. */
export async function invalidateUpperTier(
  visit: RoutedVisit,
  changes: readonly Change[],
  invalidation: Invalidation,
): Promise<void> {
  const region = regionOf(visit);
  if (!region) return;
  const shards =
    invalidation.marks.length > 0
      ? Array.from({ length: visit.config.tiered_cache.shards }, (_, shard) => shard)
      : new Set(changes.map(({ url }) => shardOf(visit, url)));
  const told = Promise.all(
    Array.from(shards, (shard) => shardIn(visit.env, region, shard).invalidate(invalidation)),
  );
  visit.ctx.waitUntil(told.catch(ignore));
  if (Date.now() < downUntil) return;
  await withDeadline(told, PING_DEADLINE_MS).catch((error: unknown) => {
    downUntil = Date.now() + OUTAGE_MS;
    log("warn", "tier.failed", { request_id: visit.client.requestId, error: errorMessage(error) });
  });
}
