import { describeUserAgent } from "@selvedge/analytics";
import { developmentMode } from "@selvedge/contract/cache";
import {
  type CacheReason,
  type Configuration,
  customKey,
  type Fields,
  keyedUrl,
  staticTypeOf,
} from "@selvedge/http-cache";
import type { Lookup } from "@selvedge/http-cache/engine";
import { ForwardedRequest, isWebSocket } from "../../upstream/headers.ts";
import { identityOf } from "../../upstream/pools.ts";
import { readTimeoutMs } from "../../upstream/send.ts";
import type { Derivation, RoutedVisit, Subrequest, Upstream } from "../../visit.ts";
import { purgesOf, settingsOf } from "./settings.ts";

/** Characters. The URL is stored with each entry and held in memory for each fill. */
const MAX_URL_LENGTH = 8192;

/** The reason why the cache has no part in this request, if there is one. */
export function exemptionOf({ request, route, zone }: RoutedVisit): CacheReason | undefined {
  if (isWebSocket(request)) return "WebSocket";
  if (request.method !== "GET" && request.method !== "HEAD") return "request method";
  if (request.headers.get("accept") === "text/event-stream") return "event stream";
  if (route.cache.cache === false) return "cache rule";
  if (zone.read(developmentMode) === "on") return "development mode";
  return request.url.length > MAX_URL_LENGTH ? "too large" : undefined;
}

export function configurationOf({ zone, route }: RoutedVisit): Configuration {
  return { settings: settingsOf(zone), overrides: route.cache };
}

/** The origin is part of the key, so that pointing Selvedge at another never serves the old site. */
export function keyOf({ config, route }: RoutedVisit, keyed: string): string {
  return `${identityOf(config, route.origin)} ${keyed}`;
}

function variantOf({ route, client }: RoutedVisit, configuration: Configuration, fields: Fields) {
  const deviceType = () => describeUserAgent(fields.get("user-agent")).device;
  return (
    route.variant + customKey(configuration, fields, { deviceType, country: client.geo.country })
  );
}

/** Where a subrequest's response belongs in the cache. */
export function placeOf(visit: RoutedVisit): Omit<Subrequest, "fetch" | "isForeign"> {
  const { route, config } = visit;
  return {
    url: keyedUrl(configurationOf(visit), route.target),
    partition: `${identityOf(config, route.origin)} ${route.variant}`,
    isCacheable: route.cache.cache !== false,
  };
}

/** Describes the visit's own GET or HEAD to the cache. */
export function lookupOf(visit: RoutedVisit, upstream: Upstream): Lookup {
  const { route, zone, ctx } = visit;
  const configuration = configurationOf(visit);
  const request = new ForwardedRequest(visit, route.url);
  const keyed = keyedUrl(configuration, route.target);
  return {
    settings: configuration.settings,
    overrides: configuration.overrides,
    method: visit.request.method === "HEAD" ? "HEAD" : "GET",
    host: visit.url.hostname,
    request,
    fields: request,
    key: keyOf(visit, keyed),
    variant: variantOf(visit, configuration, request),
    urls: [keyed],
    madeFrom: [],
    isLikelyStorable: staticTypeOf(route.target.pathname) !== undefined,
    purges: purgesOf(zone),
    readTimeoutMs: readTimeoutMs(visit),
    upstream: (method, headers) => upstream(visit, { method, headers }),
    waitUntil: (work) => ctx.waitUntil(work),
  };
}

/** The same for a derived response, which is made whole and from nothing of the visitor's. */
export function derivedLookup(lookup: Lookup, { key, urls, madeFrom, make }: Derivation): Lookup {
  const wishes = lookup.fields.get("cache-control");
  const headers = new Headers(wishes === null ? {} : { "cache-control": wishes });
  return {
    ...lookup,
    method: "GET",
    request: { url: lookup.request.url, headers },
    fields: headers,
    key,
    urls,
    madeFrom,
    isLikelyStorable: true,
    upstream: async (_, headers) => ({ response: await make(headers.get("if-none-match")) }),
  };
}
