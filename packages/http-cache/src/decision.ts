/** Cloudflare's cache statuses, in lower case as its analytics report them. */
export const CACHE_STATUSES = [
  "hit",
  "miss",
  "expired",
  "revalidated",
  "updating",
  "stale",
  "bypass",
  "dynamic",
] as const;

export type CacheStatus = (typeof CACHE_STATUSES)[number];

/** Every reason the cache gives, with the one status that it explains. Analytics stores the keys. */
export const CACHE_REASONS = {
  fresh: { status: "hit", meaning: "A stored response was within its TTL." },
  collapsed: { status: "hit", meaning: "It shared another visitor's request to the origin." },
  "upper tier": { status: "hit", meaning: "This data centre missed, and the upper tier had it." },

  "not in cache": { status: "miss", meaning: "Nothing was stored under this key." },
  "new variant": { status: "miss", meaning: "The URL was stored, but for other Vary values." },
  purged: { status: "miss", meaning: "The stored response had been purged." },
  invalidated: { status: "miss", meaning: "A request such as PUT or MOVE had changed the file." },
  unconfirmed: {
    status: "miss",
    meaning: "The request had credentials, so an anonymous one checks that the file is public.",
  },
  "only-if-cached": { status: "miss", meaning: "The client forbade asking the origin." },

  changed: { status: "expired", meaning: "The TTL ran out and the origin sent a new body." },
  "no validator": {
    status: "expired",
    meaning: "The TTL ran out, and without ETag or Last-Modified the body was fetched again.",
  },
  "stale not allowed": {
    status: "expired",
    meaning: "The TTL ran out, the origin failed, and the stored copy may not stand in for it.",
  },

  "TTL expired": { status: "revalidated", meaning: "The TTL ran out; the body was unchanged." },
  "no-cache": {
    status: "revalidated",
    meaning: "The origin wants every use checked (no-cache or max-age=0); the body was unchanged.",
  },
  "client request": { status: "revalidated", meaning: "The client asked for a check." },

  "stale-while-revalidate": {
    status: "updating",
    meaning: "A stale copy was served while a new one was fetched.",
  },

  "origin error": { status: "stale", meaning: "The origin sent 500, 502, 503 or 504." },
  "origin unreachable": { status: "stale", meaning: "The origin was down or too slow." },
  "max-stale": { status: "stale", meaning: "The client accepted a stale copy." },

  "no-store": { status: "bypass", meaning: "Cache-Control said no-store." },
  private: { status: "bypass", meaning: "Cache-Control said private." },
  "Set-Cookie": { status: "bypass", meaning: "The response set a cookie." },
  Authorization: {
    status: "bypass",
    meaning: "The request had credentials and the response was not marked public.",
  },
  Cookie: {
    status: "bypass",
    meaning: "The request had a cookie and the origin gave the response no TTL.",
  },
  credentials: {
    status: "bypass",
    meaning: "The request had a header that may be a credential, and the origin gave no TTL.",
  },
  "Vary: *": { status: "bypass", meaning: "The response varies on more than the request." },
  "zero TTL": {
    status: "bypass",
    meaning: "The response was stale on arrival and had no ETag or Last-Modified.",
  },
  "response status": { status: "bypass", meaning: "This status code is not cached by default." },
  "content type": {
    status: "bypass",
    meaning: "The URL names a static file, but the response was HTML or JSON.",
  },
  "too large": { status: "bypass", meaning: "The URL, headers or body were over the limit." },
  "development mode": { status: "bypass", meaning: "The development_mode setting is on." },

  "no freshness information": {
    status: "dynamic",
    meaning: "The origin gave no TTL and the URL does not name a static file.",
  },
  "request method": { status: "dynamic", meaning: "Only GET and HEAD are cached." },
  WebSocket: { status: "dynamic", meaning: "The connection was upgraded." },
  "event stream": { status: "dynamic", meaning: "Server-sent events are never cached." },
  "cache rule": { status: "dynamic", meaning: "A cache rule turned caching off." },
} as const satisfies Record<string, { status: CacheStatus; meaning: string }>;

export type CacheReason = keyof typeof CACHE_REASONS;

export interface CacheDecision {
  status: CacheStatus;
  reason: CacheReason;
}

export function decisionFor(reason: CacheReason): CacheDecision {
  return { status: CACHE_REASONS[reason].status, reason };
}
