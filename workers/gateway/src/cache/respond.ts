import {
  ageOf,
  browserCacheControl,
  type CacheReason,
  decisionFor,
  formatCacheStatus,
  isNotModified,
  selectRange,
} from "@selvedge/http-cache";
import type { Answer } from "./answer.ts";
import type { Lookup } from "./lookup.ts";

const CACHE_NAME = "Selvedge";
/** Addressed to this cache alone. */
const EDGE_FIELDS = ["cache-tag", "cloudflare-cdn-cache-control"];
/** They describe a body, which a 304 or a 416 does not have. */
const BODY_FIELDS = ["content-length", "content-type", "content-encoding", "content-language"];
const BODILESS_STATUSES = new Set([204, 205, 304]);

/** Turns an answer into the visitor's response, cut to the request's conditions and range. */
export function respond({ method, request, policy }: Lookup, answer: Answer): Response {
  const { head, body, entry, reason, upstream } = answer;
  const stored = entry?.response;
  const { headers } = head;
  const isFromUpstream = upstream !== undefined && decisionFor(reason).status !== "stale";
  const remaining = stored && Math.floor((stored.expiresAt - policy.now()) / 1000);
  label(headers, reason, {
    remaining,
    originStatus: upstream?.status,
    stored: stored && isFromUpstream,
  });
  if (stored) {
    if (!isFromUpstream) headers.set("age", String(ageOf(policy, stored)));
    const cacheControl = browserCacheControl(policy, headers);
    if (cacheControl) headers.set("cache-control", cacheControl);
    if (head.status === 200 && body.size !== undefined) headers.set("accept-ranges", "bytes");
  }

  const withoutBody = (status: number) => {
    body.discard();
    for (const name of BODY_FIELDS) headers.delete(name);
    return new Response(null, { status, headers });
  };
  if (!answer.isVerbatim && isNotModified(request.headers, head, policy.now())) {
    return withoutBody(304);
  }
  if (body.size !== undefined && head.status !== 204)
    headers.set("content-length", String(body.size));
  if (method === "HEAD" || BODILESS_STATUSES.has(head.status)) {
    body.discard();
    return new Response(null, head);
  }

  const range =
    answer.isVerbatim || body.size === undefined
      ? undefined
      : selectRange(request.headers, head, body.size);
  if (!range) return new Response(body.open(), { ...head, encodeBody: "manual" });
  if (range === "unsatisfiable") {
    headers.set("content-range", `bytes */${body.size}`);
    headers.set("cache-control", "no-store");
    return withoutBody(416);
  }
  headers.set("content-range", `bytes ${range.start}-${range.end - 1}/${body.size}`);
  headers.set("content-length", String(range.end - range.start));
  return new Response(body.open(range), { status: 206, headers, encodeBody: "manual" });
}

/** Says what the cache did, after whatever caches nearer the origin have said. */
export function label(
  headers: Headers,
  reason: CacheReason,
  details: { remaining?: number; originStatus?: number; stored?: boolean },
): void {
  const decision = decisionFor(reason);
  for (const name of EDGE_FIELDS) headers.delete(name);
  headers.set("cf-cache-status", decision.status.toUpperCase());
  headers.append("cache-status", formatCacheStatus(CACHE_NAME, { ...decision, ...details }));
}
