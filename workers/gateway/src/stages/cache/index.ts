import type { CacheReason } from "@selvedge/http-cache";
import { type Answer, passOn } from "@selvedge/http-cache/engine";
import { cacheOf } from "../../cache.ts";
import { ForwardedRequest } from "../../upstream/headers.ts";
import type { Derivation, RoutedVisit, Upstream } from "../../visit.ts";
import { invalidate } from "./invalidate.ts";
import { exemptionOf, lookupOf } from "./lookup.ts";

/** Answers from the cache or from `upstream`; or, given a derivation, from the cache or from that. */
export async function cache(
  visit: RoutedVisit,
  upstream: Upstream,
  derivation?: Derivation,
): Promise<Answer> {
  const exemption = exemptionOf(visit) ?? (derivation?.isCacheable === false && "cache rule");
  if (exemption) {
    if (!derivation) return passThrough(visit, upstream, exemption);
    return passOn({ response: await derivation.make(null) }, exemption);
  }
  return cacheOf(visit).fetch(lookupOf(visit, upstream, derivation));
}

async function passThrough(visit: RoutedVisit, upstream: Upstream, reason: CacheReason) {
  const { method, body } = visit.request;
  const started = Date.now();
  const reply = await upstream(visit, {
    method,
    headers: new ForwardedRequest(visit, visit.route.url).headers,
    body: method === "GET" || method === "HEAD" ? null : body,
  });
  const timing = { status: reply.response?.status, ms: Date.now() - started };
  // Before answering, so that the visitor's next request sees what this one changed.
  if (reply.response) await invalidate(visit, reply.response);
  return { ...passOn(reply, reason), upstream: timing, isVerbatim: true };
}
