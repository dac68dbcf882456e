import { browserCacheControl } from "../browser-ttl.ts";
import { decisionFor } from "../decision.ts";
import { formatCacheStatus } from "../fields/cache-status.ts";
import type { Fields, Policy } from "../policy.ts";
import { selectRange } from "../range.ts";
import { ageOf } from "../reuse.ts";
import { isNotModified } from "../validation.ts";
import type { Answer } from "./answer.ts";

/** A lower tier is a cache too: it needs what the origin said to caches, and nothing for browsers. */
export type Recipient = "visitor" | "lower tier";

/** Addressed to caches alone. */
const EDGE_FIELDS = ["cache-tag", "surrogate-key", "cloudflare-cdn-cache-control"];
/** They describe a body, which a 304 or a 416 does not have. */
const BODY_FIELDS = ["content-length", "content-type", "content-encoding", "content-language"];
const BODILESS_STATUSES = new Set([101, 204, 205, 304]);

/** Turns an answer into the visitor's response, cut to the request's conditions and range. */
export function respond(
  policy: Policy,
  request: { method: string; headers: Fields },
  answer: Answer,
  recipient: Recipient = "visitor",
): Response {
  const { head, body, isVerbatim, webSocket } = answer;
  const { status, statusText, headers } = head;
  label(policy, answer, recipient);

  const withoutBody = (status: number) => {
    body.discard();
    for (const name of BODY_FIELDS) headers.delete(name);
    return new Response(null, { status, headers });
  };
  if (!isVerbatim && isNotModified(request.headers, head, policy.now())) return withoutBody(304);
  if (body.size !== undefined && status !== 204) headers.set("content-length", String(body.size));
  if (request.method === "HEAD" || BODILESS_STATUSES.has(status)) {
    body.discard();
    return new Response(null, { status, statusText, headers, webSocket });
  }

  const range =
    isVerbatim || body.size === undefined
      ? undefined
      : selectRange(request.headers, head, body.size);
  if (!range) {
    const init = { status, statusText, headers, encodeBody: "manual" } as const;
    return new Response(body.bytes ?? body.open(), init);
  }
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
function label(
  policy: Policy,
  { head, body, entry, reason, upstream }: Answer,
  recipient: Recipient,
): void {
  const { headers } = head;
  const { status } = decisionFor(reason);
  const stored = entry?.response;
  const isFromUpstream = upstream !== undefined && status !== "stale";
  const report = {
    status,
    reason,
    remaining: stored && Math.floor((stored.expiresAt - policy.now()) / 1000),
    originStatus: upstream?.status,
    stored: stored && isFromUpstream,
  };
  const isForVisitor = recipient === "visitor";
  if (isForVisitor) {
    for (const name of EDGE_FIELDS) headers.delete(name);
    headers.set("cf-cache-status", status.toUpperCase());
  }
  const name = isForVisitor ? "Selvedge" : "Selvedge-Upper";
  headers.append("cache-status", formatCacheStatus(name, report));
  if (!stored) return;

  if (!isFromUpstream) headers.set("age", String(ageOf(policy, stored)));
  const cacheControl = isForVisitor && browserCacheControl(policy, headers);
  if (cacheControl) headers.set("cache-control", cacheControl);
  if (head.status === 200 && body.size !== undefined) headers.set("accept-ranges", "bytes");
}
