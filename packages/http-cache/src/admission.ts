import { hasCredentials } from "./anonymity.ts";
import type { CacheReason } from "./decision.ts";
import {
  type Directives,
  isUnqualified,
  parseCacheControl,
  secondsOf,
} from "./fields/cache-control.ts";
import { mediaTypeOf, splitNames, tagsOf } from "./fields/list.ts";
import { responseDirectives } from "./fields/targeted-cache-control.ts";
import { assumedTtl, forcedTtl, statedTtl, upstreamAge } from "./freshness.ts";
import type { CacheOverrides } from "./overrides.ts";
import type { Policy, RequestHead, ResponseHead, StoredResponse } from "./policy.ts";
import { staticTypeOf } from "./static-types.ts";
import { variantOf, varyOf } from "./vary.ts";

/** Bytes. Larger bodies are passed through, as the Cache API would refuse them. */
export const MAX_BODY_BYTES = 512 * 1024 * 1024;
/** Characters of stored headers and Vary values, which travel in one header of the byte store. */
export const MAX_HEAD_LENGTH = 32_768;

/** Statuses whose caching rules this cache implements, which is what `must-understand` asks. */
const UNDERSTOOD = new Set([200, 203, 204, 300, 301, 302, 303, 307, 308, 404, 405, 410, 414, 501]);
/** Statuses that answer one request's ranges or preconditions rather than its URL. */
const NEVER_STORED = new Set([206, 304, 412, 416, 429]);

/** Characters. The URL is stored with each entry and held in memory for each fill. */
const MAX_URL_LENGTH = 8192;

/** The reason why the cache has no part in this request, if there is one. */
export function exemptionOf(
  { method, url, headers }: Request,
  overrides: CacheOverrides,
  isDevelopmentMode: boolean,
): CacheReason | undefined {
  if (headers.get("upgrade")?.toLowerCase() === "websocket") return "WebSocket";
  if (method !== "GET" && method !== "HEAD") return "request method";
  if (headers.get("accept") === "text/event-stream") return "event stream";
  if (overrides.cache === false) return "cache rule";
  if (isDevelopmentMode) return "development mode";
  return url.length > MAX_URL_LENGTH ? "too large" : undefined;
}

export interface Exchange {
  request: RequestHead;
  response: ResponseHead;
  /** When the request was sent, in milliseconds since the epoch. */
  requestedAt: number;
}

export type Admission =
  | {
      stored: StoredResponse;
      /** Whether requests that were waiting for this response may use it without asking again. */
      shareable: boolean;
      refusal?: undefined;
    }
  | {
      refusal: CacheReason;
      /** It would be stored if an anonymous request had got it. */
      isUnconfirmed?: boolean;
      stored?: undefined;
    };

/** Decides whether a shared cache may store the response to a GET (RFC 9111, section 3). */
export function admit(policy: Policy, exchange: Exchange): Admission {
  const { request, response, requestedAt } = exchange;
  const { headers, status } = response;
  const now = policy.now();
  const control = responseDirectives(headers);
  const { directives } = control;
  const { cache, confirm_public: mustConfirm = false } = policy.overrides;
  const forced = forcedTtl(policy, status);
  const stated = statedTtl(headers, control, now);
  const isPublic = directives.has("public");
  const ttl = forced ?? stated ?? assumedTtl(policy, request, response, isPublic);
  // A stranger's cookie is of use to nobody, but a page may need the one that came with it.
  const isConfirmedFile = mustConfirm && staticTypeOf(request.url.pathname) !== undefined;
  const withheld = withheldFields(directives, forced !== undefined || isConfirmedFile);
  const vary = varyOf(headers);

  if (mediaTypeOf(headers) === "text/event-stream") return { refusal: "event stream" };
  const hasCookie = request.headers.has("cookie");
  // A rule can overrule no-store, but not to store what may be a signed-in visitor's page.
  const isOverruled = forced !== undefined && (mustConfirm || !hasCookie);
  const prohibition = prohibitionOf(status, directives, isOverruled);
  if (prohibition) return { refusal: prohibition };
  const wishes = policy.settings.respectClient ? request.headers.get("cache-control") : null;
  if (parseCacheControl(wishes).has("no-store")) return { refusal: "no-store" };
  if (typeof ttl === "string") return { refusal: ttl };
  if (ttl < 0) return { refusal: "cache rule" };
  if (NEVER_STORED.has(status)) return { refusal: "response status" };
  if (headers.has("set-cookie") && !withheld.has("set-cookie")) return { refusal: "Set-Cookie" };
  const isGuess = mustConfirm || (forced === undefined && stated === undefined && !isPublic);
  const isPersonal = hasCredentials(policy, request.headers, vary);
  if (request.headers.has("authorization") && !allowsAuthorized(directives)) {
    return { refusal: "Authorization", isUnconfirmed: isGuess && isPersonal };
  }
  if (vary.includes("*")) return { refusal: "Vary: *" };

  const age = upstreamAge(headers, requestedAt);
  // A TTL of the cache's own choosing counts from now, however old the response already was.
  const isOriginsTtl = forced === undefined && stated !== undefined;
  const shareable = ttl > (isOriginsTtl ? age : 0);
  const grace = graceOf(policy, directives, ttl, forced !== undefined);
  if (!shareable) {
    // `no-cache` on a personal page would leave its privacy to the origin's validators.
    if (hasCookie && !isPublic && !isTaggedAsset(headers)) return { refusal: "Cookie" };
    // A date is the same for every user's version.
    if (isPersonal && !isPublic && !headers.has("etag")) return { refusal: "credentials" };
    const canRevalidate = headers.has("etag") || headers.has("last-modified");
    const mayBeStale = grace.updating > 0 || (grace.error > 0 && directives.has("stale-if-error"));
    if (!canRevalidate && !mayBeStale) return { refusal: "zero TTL" };
  }

  const bornAt = requestedAt - age * 1000;
  const stored: StoredResponse = {
    status,
    statusText: response.statusText,
    headers: Object.fromEntries([...headers].filter(([name]) => !withheld.has(name))),
    bornAt,
    expiresAt: (isOriginsTtl ? bornAt : now) + ttl * 1000,
    ttl,
    grace,
    vary,
    variant: variantOf(vary, request.headers),
    tags: tagsOf(headers),
  };
  stored.headers.date ??= new Date(now).toUTCString();
  const isTooLarge =
    Number(headers.get("content-length")) > MAX_BODY_BYTES ||
    JSON.stringify(stored).length > MAX_HEAD_LENGTH;
  if (isTooLarge) return { refusal: "too large" };
  if (!isGuess) return { stored, shareable };
  if (isPersonal) {
    return { refusal: hasCookie ? "Cookie" : "credentials", isUnconfirmed: shareable };
  }
  // A rule's expression says whom the response is for. Style sheets and fonts are not personal.
  const isForAll = !mustConfirm && (cache || (status === 200 && isStyling(headers)));
  stored.audience = isForAll ? "everyone" : "anonymous";
  return { stored, shareable };
}

function isStyling(headers: Headers): boolean {
  return /^font\/|^text\/css$/.test(mediaTypeOf(headers));
}

function prohibitionOf(
  status: number,
  directives: Directives,
  isOverruled: boolean,
): CacheReason | undefined {
  if (isUnqualified(directives, "private")) return "private";
  if (directives.has("must-understand")) {
    return UNDERSTOOD.has(status) ? undefined : "response status";
  }
  return directives.has("no-store") && !isOverruled ? "no-store" : undefined;
}

/** RFC 9111, 3.5. */
function allowsAuthorized(directives: Directives): boolean {
  return ["public", "s-maxage", "must-revalidate"].some((name) => directives.has(name));
}

/** A style sheet, script, font or image whose ETag lets the origin vouch for these very bytes. */
function isTaggedAsset(headers: Headers): boolean {
  return headers.has("etag") && /^(image|font)\/|css$|javascript$/.test(mediaTypeOf(headers));
}

/** Fields that only the visitor who caused the request may see. */
function withheldFields(directives: Directives, dropsCookie: boolean): Set<string> {
  const named = ["private", "no-cache"].flatMap((name) => splitNames(directives.get(name) ?? null));
  return new Set(dropsCookie ? [...named, "set-cookie"] : named);
}

/** RFC 9111, 4.2.4, and RFC 5861. */
function graceOf(
  { settings }: Policy,
  directives: Directives,
  ttl: number,
  isForced: boolean,
): StoredResponse["grace"] {
  const mustRevalidate =
    directives.has("must-revalidate") ||
    directives.has("proxy-revalidate") ||
    isUnqualified(directives, "no-cache");
  if (mustRevalidate && !isForced) return { updating: 0, error: 0 };
  const error = secondsOf(directives, "stale-if-error");
  // s-maxage implies proxy-revalidate, which yields only to what the origin spells out.
  const byDefault = directives.has("s-maxage") || ttl === 0 ? 0 : settings.serveStaleTtl;
  const updating = secondsOf(directives, "stale-while-revalidate") ?? 0;
  return { updating, error: error ?? byDefault };
}
