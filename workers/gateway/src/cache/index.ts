import {
  type CacheDecision,
  type CacheOverrides,
  type CacheReason,
  decisionFor,
  invalidatedUrls,
} from "@selvedge/http-cache";
import { failureOf } from "../origin/failure.ts";
import type { Handler, Stage, Visit } from "../visit.ts";
import type { Answer } from "./answer.ts";
import { consult, invalidate } from "./consult.ts";
import type { Lookup } from "./lookup.ts";
import { label, respond } from "./respond.ts";
import { policyOf } from "./settings.ts";
import { exemptionOf, keyOf, lookupOf } from "./site.ts";

declare module "../visit.ts" {
  interface Notes {
    /** What the matching cache rules ask for. */
    cacheOverrides?: CacheOverrides;
    /** `key` is the URL as it is keyed, and `ttl` the freshness lifetime in seconds. */
    cache?: CacheDecision & { key: string; ttl?: number | undefined };
    /** The time to the origin's headers and their status, if this request waited for them. */
    originMs?: number | undefined;
    originStatus?: number | undefined;
  }
}

export const cache: Stage = (visit, next) => serveCached(visit, next);

/** `refine` may swap the whole response for another before conditions and ranges are applied. */
export async function serveCached(
  visit: Visit,
  next: Handler,
  refine?: (lookup: Lookup, answer: Answer) => Promise<Answer>,
): Promise<Response> {
  const exemption = exemptionOf(visit);
  if (exemption) return passThrough(visit, next, exemption);
  const lookup = lookupOf(visit, next);
  const answer = await consult(lookup);
  note(visit, lookup.urls[0] ?? visit.url.href, answer);
  if (lookup.request.headers.has("range")) await answer.body.measure?.();
  return respond(lookup, refine ? await refine(lookup, answer) : answer);
}

/** Tells the recorder what the cache did. */
export function note(
  { notes }: Visit,
  key: string,
  { reason, entry, upstream }: Pick<Answer, "reason" | "entry" | "upstream">,
): void {
  notes.cache = { ...decisionFor(reason), key, ttl: entry?.response.ttl };
  notes.originMs = upstream?.ms;
  notes.originStatus = upstream?.status;
}

async function passThrough(visit: Visit, next: Handler, reason: CacheReason): Promise<Response> {
  const { request, url } = visit;
  const started = Date.now();
  const response = await next(visit);
  const status = failureOf(response) ? undefined : response.status;
  note(visit, url.href, { reason, upstream: { status, ms: Date.now() - started } });

  // Before answering, so that the visitor's next request sees what this one changed.
  const policy = policyOf(visit);
  const obsolete = invalidatedUrls(request.method, url, response).map((url) => {
    const head = { url, headers: request.headers };
    return invalidate({ request: head, key: keyOf(visit, policy, head) });
  });
  await Promise.all(obsolete);

  label(response.headers, reason, { originStatus: status });
  return response;
}
