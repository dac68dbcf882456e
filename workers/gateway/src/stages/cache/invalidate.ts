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
  const { request, route } = visit;
  const { method, headers } = request;
  const changes = changesOf({ method, url: route.url, headers }, response);
  if (changes.length === 0) return;

  const cache = cacheOf(visit);
  const configuration = configurationOf(visit);
  const targets = changes.map(({ url }) => (url === route.url ? route.target : url));
  // Forms are posted far too often to log, and no image is made from their pages.
  const logged = changes.filter(({ url }) => method !== "POST" || staticTypeOf(url.pathname));
  const host = visit.url.hostname;
  const keys = targets.map((target) => keyOf(visit, keyedUrl(configuration, target)));
  // The upper tier goes first, or this cache could fetch the old response from it again.
  await invalidateUpperTier(visit, changes, { host, keys, marks: marksOf(logged, 0) });
  const invalidation = { host, keys, marks: marksOf(logged, cache.changeTime) };
  const { SUPERVISOR } = visit.env;
  await Promise.all([
    cache.invalidate(invalidation),
    SUPERVISOR && callSupervisor(SUPERVISOR, "invalidate", invalidation).catch(ignore),
  ]);
}
