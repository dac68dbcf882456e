import type { Policy, PurgeIndex, RequestHead } from "@selvedge/http-cache";

/** One GET or HEAD to answer from the cache, or else from what lies behind it. */
export interface Lookup {
  method: "GET" | "HEAD";
  request: RequestHead;
  key: string;
  /** Purging any of these URLs purges what is stored under the key. */
  urls: string[];
  /** More such URLs, which `upstream` adds as it finds what the response is made from. */
  madeFrom: string[];
  /** The response will probably be storable, so it is worth fetching whole and waiting for. */
  isLikelyStorable: boolean;
  policy: Policy;
  purges: PurgeIndex;
  /** How long the upstream may stay silent in the middle of a body. */
  readTimeoutMs: number;
  upstream(method: "GET" | "HEAD", headers: Headers): Promise<Response>;
  waitUntil(work: Promise<unknown>): void;
}
