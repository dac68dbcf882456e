import type { CacheReason } from "../decision.ts";
import type { ResponseHead } from "../policy.ts";
import { type Body, bodyOf, bodyOfBytes } from "./body.ts";
import type { Entry, Found } from "./entries.ts";
import { FAILURE_STATUSES, type Failure, type Reply } from "./lookup.ts";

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
  /** Why there is no response. The head then has only a status, and the body is empty. */
  failure?: Failure;
  webSocket?: WebSocket | null;
}

export function answerFrom({ entry, body }: Found, reason: CacheReason): Answer {
  const { status, statusText, headers } = entry.response;
  const head = { status, statusText, headers: new Headers(headers) };
  return { head, body, reason, entry };
}

/** An upstream's reply as an answer that is not stored. */
export function passOn({ response, failure }: Reply, reason: CacheReason): Answer {
  if (failure) {
    const head = { status: FAILURE_STATUSES[failure.kind], statusText: "", headers: new Headers() };
    return { head, body: bodyOfBytes(new Uint8Array()), reason, failure };
  }
  const { status, statusText, headers, webSocket } = response;
  const head = { status, statusText, headers: new Headers(headers) };
  return { head, body: bodyOf(response), reason, webSocket };
}
