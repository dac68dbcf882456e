import type { Config } from "@selvedge/config";
import type { Client } from "@selvedge/contract/client";
import type { ZoneSnapshot } from "@selvedge/contract/snapshot";
import type { Answer, Reply } from "@selvedge/http-cache/engine";
import type { Env } from "./env.ts";
import type { Route } from "./route.ts";
import type { Trace } from "./trace.ts";

/** One request on its way through the gateway. */
export interface Visit {
  readonly request: Request;
  readonly url: URL;
  /** When the gateway got the request, in milliseconds since 1970. */
  readonly arrived: number;
  readonly client: Client;
  readonly zone: ZoneSnapshot;
  readonly config: Config;
  readonly env: Env;
  readonly ctx: Pick<ExecutionContext, "waitUntil">;
  readonly trace: Trace;
  /** It comes from another data centre, whose cache has missed. */
  readonly isUpperTier?: boolean;
}

/** A visit that the rules have let through. */
export interface RoutedVisit extends Visit {
  readonly route: Route;
  /** Where this visitor's GET of a URL of the site would go, unless the rules would answer it. */
  routeTo(url: URL): Route | undefined;
  /**
   * Prepares a GET that the gateway makes on the visitor's behalf. That URL's own rules apply, as
   * if the visitor had asked for it; if they refuse, the result is the response to give.
   * They see `headers` in place of the visitor's.
   */
  subrequest(url: URL, headers?: Headers): Promise<Subrequest | Response>;
}

export interface Subrequest {
  /** What the visitor would have asked for. */
  readonly url: URL;
  /** The URLs by which a purge names it. It is stored under the first. */
  readonly names: readonly [string, ...string[]];
  /** The origin and the rules' variant. Two visitors may share a result only if this is equal. */
  readonly partition: string;
  /** It is on another site, where no rule applies. */
  readonly isForeign: boolean;
  /** False if the rules keep it out of the cache. */
  readonly isCacheable: boolean;
  /** Fetches it through the cache, with these fields in place of the visitor's. */
  fetch(headers: HeadersInit): Promise<Answer>;
}

/** A response that the gateway makes from others, and that is cached in place of the origin's. */
export interface Derivation {
  key: string;
  /** Purging or changing any of these makes it obsolete. */
  urls: string[];
  /** More such URLs, which `make` adds as it finds them. */
  madeFrom: string[];
  isCacheable: boolean;
  /** Answers as an origin would: with 304 if the ETag that the cache holds is still current. */
  make(heldTag: string | null): Promise<Response>;
}

export type Handler<V = Visit> = (visit: V) => Promise<Response>;

/**
 * A step that answers, or calls `next` and may then change its answer. Between stages a body is a
 * byte stream, already in its `Content-Encoding`: pass it on with `encodeBody: "manual"`.
 */
export type Stage<V = Visit> = (visit: V, next: Handler<V>) => Promise<Response>;

/** The cache stage, as the stage before it sees it: the answer is not yet cut to any range. */
export type CacheHandler = (visit: RoutedVisit, derivation?: Derivation) => Promise<Answer>;

export interface Outgoing {
  method: string;
  headers: Headers;
  body?: ReadableStream | null;
  /** The cache is asking, and expects a response that it can keep. */
  isShareable?: boolean;
  /** What to make, in place of asking the origin. */
  derivation?: Derivation;
}

/** What lies behind the cache. */
export type Upstream = (visit: RoutedVisit, outgoing: Outgoing) => Promise<Reply>;
