import type { CacheDecision, CacheReason } from "../decision.ts";

export interface CacheReport extends CacheDecision {
  /** Seconds of freshness left; negative once stale. */
  remaining?: number | undefined;
  /** The status with which the origin answered, if it was asked. */
  originStatus?: number | undefined;
  stored?: boolean | undefined;
}

/** Why the request went forward, in the words of RFC 9211, 2.2, where it is not `uri-miss`. */
const FORWARDED: Partial<Record<CacheReason, string>> = {
  "new variant": "vary-miss",
  changed: "stale",
  "no validator": "stale",
  "stale not allowed": "stale",
  "TTL expired": "stale",
  "no-cache": "stale",
  "origin error": "stale",
  "origin unreachable": "stale",
  "client request": "request",
  "request method": "method",
  WebSocket: "bypass",
  "event stream": "bypass",
  "cache rule": "bypass",
  "development mode": "bypass",
};

const HITS = new Set<CacheReason>(["fresh", "stale-while-revalidate", "max-stale"]);

/** This cache's member of the Cache-Status field (RFC 9211). */
export function formatCacheStatus(cacheName: string, report: CacheReport): string {
  const { reason, remaining, originStatus, stored } = report;
  const parts = [cacheName];
  if (HITS.has(reason)) parts.push("hit");
  else if (reason !== "only-if-cached") parts.push(`fwd=${FORWARDED[reason] ?? "uri-miss"}`);
  if (originStatus !== undefined) parts.push(`fwd-status=${originStatus}`);
  if (remaining !== undefined) parts.push(`ttl=${remaining}`);
  if (stored) parts.push("stored");
  if (reason === "collapsed") parts.push("collapsed");
  parts.push(`detail="${reason}"`);
  return parts.join("; ");
}
