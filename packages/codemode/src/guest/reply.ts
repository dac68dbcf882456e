import { asObject, clip, isObject } from "@selvedge/openapi-index";
import type { ApiResult } from "../sandbox/protocol.ts";
import { onMiss, withHidden } from "./namespace.ts";

/** What other HTTP clients call the body, and what a script reads if it takes the reply for it. */
const MISTAKEN = ["data", "body", "json", "text", "length", "map", "filter", "find"];
const MAX_ERRORS_LENGTH = 1000;

/** Fits a reply to the habits that scripts bring from `fetch` and from Cloudflare's own server. */
export function forScript({ graphql, ...reply }: ApiResult, notices: Set<string>): ApiResult {
  const { result, headers, success } = reply;
  if (graphql && isObject(result)) {
    // `result.viewer` reads as `result.data.viewer`.
    const fields = Object.entries(asObject(result.data)).filter(([name]) => !(name in result));
    withHidden(result, Object.fromEntries(fields));
  }
  if (!success) {
    // Nothing is thrown, and a script that goes straight to `result` would lose the reason.
    const errors = clip(JSON.stringify(reply.errors ?? []), MAX_ERRORS_LENGTH);
    notices.add(`A reply had success: false, with the errors ${errors}`);
  }
  withHidden(headers, { get: (name: string) => headers[name.toLowerCase()] ?? null });
  onMiss(reply, (name) => {
    if (MISTAKEN.includes(name)) notices.add("A reply's parsed body is its .result.");
  });
  return withHidden(reply as ApiResult, { ok: success });
}
