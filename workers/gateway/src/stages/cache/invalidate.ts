import { callSupervisor } from "@selvedge/contract/supervisor";
import {
  changesOf,
  keyedUrl,
  marksOf,
  type ResponseHead,
  staticTypeOf,
} from "@selvedge/http-cache";
import { ignore } from "@selvedge/platform/streams";
import { cacheOf } from "../../cache.ts";
import { invalidateUpperTier } from "../../tiers/lower.ts";
import type { RoutedVisit } from "../../visit.ts";
import { configurationOf, keyOf } from "./lookup.ts";

/** Makes obsolete whatever a successful unsafe request has changed. */
export async function invalidate(visit: RoutedVisit, response: ResponseHead): Promise<void> {
  const { method, headers } = visit.request;
  const named = changesOf({ method, url: visit.url, headers }, response);
  if (named.length === 0) return;

  // The rules may send a GET of each URL to another path or origin than they sent this request.
  const places = named.flatMap(({ url, isTree }) => {
    const written = url === visit.url ? visit.route : { ...visit.route, url, target: url };
    return [written, visit.routeTo(url) ?? written].map((route) => ({ route, isTree }));
  });
  const changes = places.map(({ route, isTree }) => ({ url: route.url, isTree }));
  const cache = cacheOf(visit);
  // Forms are posted far too often to log, and no image is made from their pages.
  const logged = changes.filter(({ url }) => method !== "POST" || staticTypeOf(url.pathname));
  const host = visit.url.hostname;
  const keys = [...new Set(places.map(({ route }) => storedKeyOf({ ...visit, route })))];
  // The upper tier goes first, or this cache could fetch the old response from it again.
  await invalidateUpperTier(visit, changes, { host, keys, marks: marksOf(logged, 0) });
  const invalidation = { host, keys, marks: marksOf(logged, cache.changeTime) };
  const { SUPERVISOR } = visit.env;
  await Promise.all([
    cache.invalidate(invalidation),
    SUPERVISOR && callSupervisor(SUPERVISOR, "invalidate", invalidation).catch(ignore),
  ]);
}

function storedKeyOf(visit: RoutedVisit): string {
  return keyOf(visit, keyedUrl(configurationOf(visit), visit.route.target));
}
