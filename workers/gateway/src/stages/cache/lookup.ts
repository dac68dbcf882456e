import { describeUserAgent, hashOf } from "@selvedge/analytics";
import { cacheSettingsOf, developmentMode } from "@selvedge/contract/cache";
import {
  type CacheReason,
  type Client,
  type Configuration,
  customKey,
  exemptionOf as exemptionOfRequest,
  type Fields,
  keyedQuery,
  keyedUrl,
  staticTypeOf,
  variantOf,
  varyOf,
  visitorKind,
} from "@selvedge/http-cache";
import type { Lookup } from "@selvedge/http-cache/engine";
import { purgesOf } from "../../cache.ts";
import { ForwardedRequest } from "../../upstream/headers.ts";
import { identityOf } from "../../upstream/pools.ts";
import { readTimeoutMs } from "../../upstream/send.ts";
import type { Derivation, RoutedVisit, Subrequest, Upstream } from "../../visit.ts";

export function exemptionOf({ request, route, zone }: RoutedVisit): CacheReason | undefined {
  return exemptionOfRequest(request, route.cache, zone.read(developmentMode) === "on");
}

export function configurationOf({ zone, route }: RoutedVisit): Configuration {
  return { settings: cacheSettingsOf(zone), overrides: route.cache };
}

/** The origin is part of the key, so that pointing Selvedge at another never serves the old site. */
export function keyOf({ config, route }: RoutedVisit, keyed: string): string {
  return `${identityOf(config, route.origin)} ${keyed}`;
}

function clientOf({ client }: RoutedVisit, fields: Fields): Client {
  const deviceType = () => describeUserAgent(fields.get("user-agent")).device;
  return { deviceType, country: client.geo.country };
}

/** Equal for the requests that one confirmed copy of this response could serve. For the advice. */
export function variantMarkOf(visit: RoutedVisit, response: Headers): number {
  const { url, target } = visit.route;
  const fields = new ForwardedRequest(visit, url);
  const kind = visitorKind(target, fields, clientOf(visit, fields));
  return hashOf(kind + variantOf(varyOf(response), fields)) & 0xffff;
}

/** The visit without the query parameters that its key leaves out. */
function asKeyed(visit: RoutedVisit): RoutedVisit {
  const { route } = visit;
  const { origin, pathname } = route.target;
  const target = { origin, pathname, search: keyedQuery(configurationOf(visit), route.target) };
  return { ...visit, route: { ...route, target } };
}

/** A rewritten URL is also purged by the name that the visitor knows. */
function namesOf({ route, url }: RoutedVisit, configuration: Configuration): [string, ...string[]] {
  const keyed = keyedUrl(configuration, route.target);
  return route.url === url ? [keyed] : [keyed, keyedUrl(configuration, url)];
}

/** Where a subrequest's response belongs in the cache. */
export function placeOf(visit: RoutedVisit): Omit<Subrequest, "url" | "fetch" | "isForeign"> {
  const { route, config } = visit;
  return {
    names: namesOf(visit, configurationOf(visit)),
    partition: `${identityOf(config, route.origin)} ${route.variant}`,
    isCacheable: route.cache.cache !== false,
  };
}

/** Describes the visit's own GET or HEAD to the cache. */
export function lookupOf(visit: RoutedVisit, upstream: Upstream, derivation?: Derivation): Lookup {
  const { route, zone, ctx } = visit;
  const configuration = configurationOf(visit);
  const request = new ForwardedRequest(visit, route.url);
  const urls = namesOf(visit, configuration);
  const lookup: Lookup = {
    settings: configuration.settings,
    overrides: configuration.overrides,
    method: visit.request.method === "HEAD" ? "HEAD" : "GET",
    host: visit.url.hostname,
    request,
    fields: request,
    key: keyOf(visit, urls[0]),
    variant:
      route.variant + customKey(configuration, route.target, request, clientOf(visit, request)),
    urls,
    madeFrom: [],
    isLikelyStorable: staticTypeOf(route.target.pathname) !== undefined,
    purges: purgesOf(zone),
    readTimeoutMs: readTimeoutMs(visit),
    upstream: (method, headers, isShareable) =>
      upstream(visit, { method, headers, isShareable, derivation }),
    keyedUpstream: route.cache.confirm_public
      ? (method, headers, isShareable) =>
          upstream(asKeyed(visit), { method, headers, isShareable, derivation })
      : undefined,
    waitUntil: (work) => ctx.waitUntil(work),
  };
  return derivation ? derivedLookup(lookup, derivation) : lookup;
}

/** The same for a derived response, which is made whole and from nothing of the visitor's. */
function derivedLookup(lookup: Lookup, { key, urls, madeFrom }: Derivation): Lookup {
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
  };
}
