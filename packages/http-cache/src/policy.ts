import type { CacheOverrides } from "./overrides.ts";

/** The zone's cache settings. Durations are in seconds. */
export interface CacheSettings {
  /** The TTL of static file types whose response has no freshness information. */
  staticTtl: number;
  /** The least `max-age` that browsers are told for cached responses; 0 leaves it to the origin. */
  browserTtl: number;
  /** How long past its TTL a response may stand in for an origin that fails. */
  serveStaleTtl: number;
  /** Whether a response with only Last-Modified gets a TTL from its age (RFC 9111, 4.2.2). */
  heuristicFreshness: boolean;
  /** Lower-case request fields, beyond the usual ones, that never say who is asking. */
  impersonalHeaders: readonly string[];
  /** For static file types: keep the query in the key, ignore it, or give no default TTL with one. */
  cacheLevel: "aggressive" | "simplified" | "basic";
  sortQuery: boolean;
  /** Query parameters left out of the key. A trailing `*` matches any ending. */
  ignoredParameters: readonly string[];
  /** Whether a client's no-cache, no-store, max-age, min-fresh and max-stale are obeyed. */
  respectClient: boolean;
}

export const DEFAULT_CACHE_SETTINGS: CacheSettings = {
  staticTtl: 7200,
  browserTtl: 0,
  serveStaleTtl: 86_400,
  heuristicFreshness: false,
  impersonalHeaders: [],
  cacheLevel: "aggressive",
  sortQuery: false,
  ignoredParameters: [],
  respectClient: false,
};

/** What the owner has decided for a request. */
export interface Configuration {
  settings: CacheSettings;
  overrides: CacheOverrides;
}

/** Everything that a decision depends on besides the messages themselves. */
export interface Policy extends Configuration {
  /** Milliseconds since the epoch. */
  now: () => number;
}

/** A message's fields, for code that only looks some up. */
export type Fields = Pick<Headers, "get" | "has">;

export interface RequestHead {
  url: URL;
  headers: Headers;
}

export interface ResponseHead {
  status: number;
  statusText: string;
  headers: Headers;
}

/** A stored response without its body, as plain data. Times are in milliseconds since the epoch. */
export interface StoredResponse {
  status: number;
  statusText: string;
  /** By lower-case name. Set-Cookie, the one field that can repeat, is never stored. */
  headers: Record<string, string>;
  /** When its age was zero. */
  bornAt: number;
  expiresAt: number;
  /** Its freshness lifetime in seconds; 0 if every use must be revalidated. */
  ttl: number;
  /** Seconds past `expiresAt` for which it may be served in each circumstance. */
  grace: { updating: number; error: number };
  /**
   * Present if the TTL is the cache's own guess, which holds only for what an anonymous request
   * got. Requests with credentials are served it once they are known to get the same.
   */
  audience?: "anonymous" | "everyone";
  /** The request fields that select it, and their normalised values. */
  vary: string[];
  variant: string;
  tags: string[];
}
