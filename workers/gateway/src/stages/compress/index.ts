import { impersonalHeaders } from "@selvedge/contract/cache";
import {
  DEFAULT_CACHE_SETTINGS,
  forgetOriginalBytes,
  hasCredentials,
  mediaTypeOf,
  splitNames,
} from "@selvedge/http-cache";
import { declaredLength, ignore } from "@selvedge/platform/streams";
import { BODY_ID_HEADER, memoize } from "../../cache.ts";
import { MAY_COMPRESS_HEADER } from "../../content-coding.ts";
import { acceptedEncodings, ForwardedRequest } from "../../upstream/headers.ts";
import type { Stage, Visit } from "../../visit.ts";
import { type Coding, compressEagerly } from "./encoder.ts";
import { hasMarkedTag, markTag, withOriginalTags } from "./entity-tags.ts";

/** Below this, the framing costs what compression saves. Above, it takes seconds of CPU. */
const MIN_BYTES = 256;
const MAX_BYTES = 32 * 2 ** 20;
/** A stored body up to this size is worth a slower and better setting. */
const THOROUGH_BYTES = 2 ** 20;

const TEXT =
  /^text\/(?!event-stream)|[/+](json|xml|yaml)$|^application\/(x-)?(javascript|ecmascript|ndjson|wasm|rtf|graphql|font-[ot]tf|vnd\.ms-fontobject)$|^font\/[ot]tf$|^image\/(x-icon|vnd\.microsoft\.icon)$/;
/** They hold no secret, whoever asks. */
const IMPERSONAL = /^text\/css$|font|wasm|icon/;

/** Compresses text with Brotli or gzip: a stored body once, and any other as it streams. */
export const compress: Stage = async (visit, next) => {
  const isMarked = hasMarkedTag(visit.request.headers);
  const request = isMarked ? withOriginalTags(visit.request) : visit.request;
  const response = await next(isMarked ? { ...visit, request } : visit);
  const { status, statusText, headers } = response;
  const bodyId = headers.get(BODY_ID_HEADER);
  if (bodyId) headers.delete(BODY_ID_HEADER);
  if (status === 304 && isMarked) markTag(headers);
  // A 304's Vary replaces the stored one, and a copy with a weak tag may be a compressed one.
  if (
    status === 304 &&
    headers.get("etag")?.startsWith("W/") &&
    (isMarked || headers.has("vary"))
  ) {
    varyOnEncoding(headers);
  }
  const isCleared = !bodyId && headers.has(MAY_COMPRESS_HEADER);
  if (isCleared) headers.delete(MAY_COMPRESS_HEADER);
  if (!isCompressible(response)) return response;
  if (!bodyId && !isCleared && mayHoldSecrets(visit, headers)) return response;

  varyOnEncoding(headers);
  const [coding] = acceptedEncodings(request).split(",", 1) as [Coding | "identity"];
  const { body } = response;
  if (coding === "identity" || !body) return response;
  const isThorough = (declaredLength(headers) ?? Infinity) <= THOROUGH_BYTES;
  markTag(headers);
  forgetOriginalBytes(headers);
  headers.set("content-encoding", coding);
  const init = { status, statusText, headers, encodeBody: "manual" } as const;
  if (!bodyId) return new Response(compressEagerly(body, coding), init);

  const compressed = await memoize(
    visit,
    `${coding} ${bodyId}`,
    async () => new Response(compressEagerly(body, coding, isThorough)),
  );
  if (!body.locked) body.cancel().catch(ignore);
  if (compressed.body.size) headers.set("content-length", String(compressed.body.size));
  return new Response(compressed.body.bytes ?? compressed.body.open(), init);
};

function isCompressible({ status, headers }: Response): boolean {
  if (status === 206 || headers.has("content-encoding")) return false;
  const length = declaredLength(headers) ?? MIN_BYTES;
  return (
    length >= MIN_BYTES &&
    length <= MAX_BYTES &&
    TEXT.test(mediaTypeOf(headers)) &&
    !/\bno-transform\b/i.test(headers.get("cache-control") ?? "")
  );
}

/** BREACH reads a secret from the compressed length of a page that also echoes the request. */
function mayHoldSecrets(visit: Visit, response: Headers): boolean {
  if (IMPERSONAL.test(mediaTypeOf(response))) return false;
  if (response.has("set-cookie") || /\bprivate\b/i.test(response.get("cache-control") ?? "")) {
    return true;
  }
  const settings = {
    ...DEFAULT_CACHE_SETTINGS,
    impersonalHeaders: visit.zone.read(impersonalHeaders),
  };
  return hasCredentials(
    { settings, overrides: {} },
    new ForwardedRequest(visit, visit.url).headers,
  );
}

function varyOnEncoding(headers: Headers): void {
  const vary = headers.get("vary");
  if (vary === null || !splitNames(vary).includes("accept-encoding")) {
    headers.append("vary", "Accept-Encoding");
  }
}
