import {
  type CacheSettings,
  DEFAULT_CACHE_SETTINGS,
  EMPTY_PURGE_LOG,
  MAX_KEY_NAMES,
  MAX_READ_TIMEOUT,
  MAX_TTL,
  type PurgeLog,
} from "@selvedge/http-cache";
import { z } from "zod";
import { defineDocument, defineSetting } from "./documents.ts";
import type { ZoneSnapshot } from "./snapshot.ts";

const seconds = z.int().min(0).max(MAX_TTL);
const onOff = z.enum(["on", "off"]);

export const purgeLog = defineDocument({
  name: "cache/purges",
  version: 2,
  initial: EMPTY_PURGE_LOG,
  upgrade: (log) => ({ ...(log as PurgeLog), archive: [] }),
});

export const edgeCacheTtl = defineSetting({
  id: "edge_cache_ttl",
  area: "cache",
  title: "default edge cache TTL",
  description: "Seconds to cache a static file whose response has no freshness information.",
  schema: seconds,
  initial: DEFAULT_CACHE_SETTINGS.staticTtl,
});

export const browserCacheTtl = defineSetting({
  id: "browser_cache_ttl",
  area: "cache",
  title: "browser cache TTL",
  description:
    "The least max-age, in seconds, that browsers get for cached responses. 0 leaves it to the origin.",
  schema: seconds,
  initial: DEFAULT_CACHE_SETTINGS.browserTtl,
});

export const serveStaleTtl = defineSetting({
  id: "serve_stale_ttl",
  area: "cache",
  title: "stale copy lifetime",
  description:
    "Seconds past its TTL for which a response is served while the origin is down or answers 5xx. 0 turns this off.",
  schema: seconds,
  initial: DEFAULT_CACHE_SETTINGS.serveStaleTtl,
});

export const heuristicFreshness = defineSetting({
  id: "heuristic_freshness",
  area: "cache",
  title: "Last-Modified guess",
  description:
    "Caches a response that has only Last-Modified for a tenth of its age. Feeds and sitemaps then lag behind the site.",
  schema: onOff,
  initial: "off",
});

export const impersonalHeaders = defineSetting({
  id: "impersonal_headers",
  area: "cache",
  title: "impersonal request headers",
  description:
    "Request headers, beyond those that browsers send, that never say who is asking, such as a load balancer's trace ID. Any other header counts as a credential.",
  schema: z
    .array(
      z
        .string()
        .trim()
        .toLowerCase()
        .regex(/^[!#$%&'+.^`|~\w-]{1,256}$/, "expected one header name")
        .refine((name) => name !== "cookie" && name !== "authorization", "that is a credential"),
    )
    .max(MAX_KEY_NAMES),
  initial: [],
});

export const cacheLevel = defineSetting({
  id: "cache_level",
  area: "cache",
  title: "cache level",
  description:
    "For static files with a query string: aggressive caches each query, simplified ignores the query, basic gives them no default TTL.",
  schema: z.enum(["aggressive", "simplified", "basic"]),
  initial: DEFAULT_CACHE_SETTINGS.cacheLevel,
});

export const ignoredQueryParameters = defineSetting({
  id: "ignored_query_parameters",
  area: "cache",
  title: "ignored query parameters",
  description:
    "Parameters left out of the cache key, such as fbclid or utm_*. The origin still receives them.",
  schema: z
    .array(
      z
        .string()
        .trim()
        .max(256)
        .regex(/^[^\s=&?,*]*\*?$/, "expected one parameter name, with * only at its end")
        .min(1),
    )
    .max(MAX_KEY_NAMES),
  initial: [],
});

export const sortQueryString = defineSetting({
  id: "sort_query_string_for_cache",
  area: "cache",
  title: "query string sort",
  description: "Treats URLs whose query parameters differ only in order as one.",
  schema: onOff,
  initial: "off",
});

export const respectClientCacheControl = defineSetting({
  id: "respect_client_cache_control",
  area: "cache",
  title: "client cache control",
  description:
    "Obeys no-cache, no-store, max-age, min-fresh and max-stale in requests, so any visitor can reach the origin.",
  schema: onOff,
  initial: "off",
});

export const developmentMode = defineSetting({
  id: "development_mode",
  area: "cache",
  title: "development mode",
  description:
    "Bypasses the cache, without emptying it, for three hours or until this is turned off.",
  schema: onOff,
  initial: "off",
  lastsMs: 3 * 3_600_000,
});

export const proxyReadTimeout = defineSetting({
  id: "proxy_read_timeout",
  area: "cache",
  title: "origin timeout",
  description: "Seconds that the origin has to start its response before visitors get a 504.",
  schema: z.int().min(1).max(MAX_READ_TIMEOUT),
  initial: 60,
});

export const CACHE_SETTINGS = [
  edgeCacheTtl,
  browserCacheTtl,
  serveStaleTtl,
  heuristicFreshness,
  impersonalHeaders,
  cacheLevel,
  ignoredQueryParameters,
  sortQueryString,
  respectClientCacheControl,
  developmentMode,
  proxyReadTimeout,
];

const settings = new WeakMap<ZoneSnapshot, CacheSettings>();

export function cacheSettingsOf(zone: ZoneSnapshot): CacheSettings {
  const known = settings.get(zone);
  if (known) return known;
  const read = {
    staticTtl: zone.read(edgeCacheTtl),
    browserTtl: zone.read(browserCacheTtl),
    serveStaleTtl: zone.read(serveStaleTtl),
    heuristicFreshness: zone.read(heuristicFreshness) === "on",
    impersonalHeaders: zone.read(impersonalHeaders),
    cacheLevel: zone.read(cacheLevel),
    sortQuery: zone.read(sortQueryString) === "on",
    ignoredParameters: zone.read(ignoredQueryParameters),
    respectClient: zone.read(respectClientCacheControl) === "on",
  };
  settings.set(zone, read);
  return read;
}
