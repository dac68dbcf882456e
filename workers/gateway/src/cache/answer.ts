import type { CacheReason, ResponseHead } from "@selvedge/http-cache";
import type { Entry, Found } from "./store.ts";
import { type Body, bodyOf } from "./streams.ts";

/** What the cache found or fetched, before it is cut to the request's ranges and conditions. */
export interface Answer {
  head: ResponseHead;
  body: Body;
  reason: CacheReason;
  /** Present if the response came from the cache or is on its way into it. */
  entry?: Entry | undefined;
  /** Present if this request went upstream itself; without a status if no answer came. */
  upstream?: { status: number | undefined; ms: number };
  /** The upstream saw the request's own ranges and conditions, so its word on them stands. */
  isVerbatim?: boolean;
}

export function answerFrom({ entry, body }: Found, reason: CacheReason): Answer {
  const { status, statusText, headers } = entry.response;
  const head = { status, statusText, headers: new Headers(headers) };
  return { head, body, reason, entry };
}

export function passOn(response: Response, reason: CacheReason): Answer {
  const { status, statusText, headers } = response;
  const head = { status, statusText, headers: new Headers(headers) };
  return { head, body: bodyOf(response), reason };
}
