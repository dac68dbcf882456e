import type { Configuration, Fields, RequestHead } from "../policy.ts";
import type { PurgeIndex } from "../purge-index.ts";

/** The ways of getting no answer, by their names in Proxy-Status (RFC 9209). */
export const FAILURE_STATUSES = {
  destination_unavailable: 502,
  http_response_timeout: 504,
  proxy_loop_detected: 508,
} as const;

export interface Failure {
  kind: keyof typeof FAILURE_STATUSES;
  /** The request that met it, and under which it is logged. Those that waited on it share that. */
  requestId: string;
}

/** What an upstream answers with. */
export type Reply =
  | { response: Response; cached?: Cached; failure?: undefined }
  | { failure: Failure; response?: undefined; cached?: undefined };

/** What an upstream that is itself a cache says of its response. */
export interface Cached {
  isHit: boolean;
  /** Seconds for which its copy stays fresh. A lifetime must not start again in each tier. */
  freshFor?: number | undefined;
}

/** One GET or HEAD to answer from the cache, or else from what lies behind it. */
export interface Lookup extends Configuration {
  method: "GET" | "HEAD";
  /** The site that it is made for, even if the request goes to another. */
  host: string;
  /** As the upstream will get it. */
  request: RequestHead;
  /** The same fields. A hit reads only these, so `request.headers` may be built on demand. */
  fields: Fields;
  /** The cache made it from another lookup, with only what selects the variant. */
  isAnonymous?: boolean;
  key: string;
  /** Like a value of Vary: what is stored for one variant is served to no other. Usually "". */
  variant: string;
  /** Purging or changing any of these URLs makes what is stored under the key obsolete. */
  urls: string[];
  /** More such URLs, which `upstream` adds as it finds what the response is made from. */
  madeFrom: string[];
  /** The response will probably be storable, so it is worth fetching whole and waiting for. */
  isLikelyStorable: boolean;
  purges: PurgeIndex;
  /** How long the upstream may stay silent in the middle of a body. */
  readTimeoutMs: number;
  /** `isShareable` is false if such requests have lately got responses that no cache may keep. */
  upstream(method: "GET" | "HEAD", headers: Headers, isShareable: boolean): Promise<Reply>;
  /** The same for the URL as the key has it, if an anonymous request is to leave the rest out. */
  keyedUpstream?: Lookup["upstream"] | undefined;
  waitUntil(work: Promise<unknown>): void;
}
