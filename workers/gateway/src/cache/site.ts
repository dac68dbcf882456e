import { describeUserAgent } from "@selvedge/analytics";
import { developmentMode } from "@selvedge/contract/cache";
import {
  type CacheReason,
  customKey,
  keyedUrl,
  type Policy,
  type RequestHead,
  staticTypeOf,
} from "@selvedge/http-cache";
import { forwardedHeaders, isWebSocket } from "../origin/headers.ts";
import { readTimeoutMs } from "../origin/index.ts";
import type { Handler, Visit } from "../visit.ts";
import type { Lookup } from "./lookup.ts";
import { policyOf, purgesOf } from "./settings.ts";

/** Characters. The URL is stored with each entry and held in memory for each flight. */
export const MAX_URL_LENGTH = 8192;

/** The reason why the cache has no part in this request, if there is one. */
export function exemptionOf({ request, url, zone, notes }: Visit): CacheReason | undefined {
  if (isWebSocket(request)) return "WebSocket";
  if (request.method !== "GET" && request.method !== "HEAD") return "request method";
  if (request.headers.get("accept") === "text/event-stream") return "event stream";
  if (notes.cacheOverrides?.cache === false) return "cache rule";
  if (zone.read(developmentMode) === "on") return "development mode";
  return url.href.length > MAX_URL_LENGTH ? "too large" : undefined;
}

/** The origin is part of the key, so that pointing Selvedge at another never serves the old site. */
export function keyOf({ config, client }: Visit, policy: Policy, request: RequestHead): string {
  const custom = customKey(policy, request, {
    deviceType: () => describeUserAgent(request.headers.get("user-agent")).device,
    country: client.geo.country,
  });
  return `${config.origin} ${keyedUrl(policy, request.url)} ${custom}`;
}

/** Describes the visit's own GET or HEAD to the cache, with `next` behind it. */
export function lookupOf(visit: Visit, next: Handler): Lookup {
  const { url, ctx } = visit;
  const policy = policyOf(visit);
  const request = { url, headers: forwardedHeaders(visit) };
  return {
    method: visit.request.method === "HEAD" ? "HEAD" : "GET",
    request,
    key: keyOf(visit, policy, request),
    urls: [keyedUrl(policy, url)],
    madeFrom: [],
    isLikelyStorable: staticTypeOf(url.pathname) !== undefined,
    policy,
    purges: purgesOf(visit),
    readTimeoutMs: readTimeoutMs(visit),
    upstream: (method, headers) =>
      next({ ...visit, request: new Request(url, { method, headers }) }),
    waitUntil: (work) => ctx.waitUntil(work),
  };
}
