import type { CacheReason } from "./decision.ts";
import { isUnqualified, parseDeltaSeconds, secondsOf } from "./fields/cache-control.ts";
import { parseHttpDate } from "./fields/http-date.ts";
import { mediaTypeOf, splitList } from "./fields/list.ts";
import type { ResponseDirectives } from "./fields/targeted-cache-control.ts";
import type { Policy, RequestHead, ResponseHead } from "./policy.ts";
import { staticTypeOf } from "./static-types.ts";

/** Statuses that may be given a TTL which the origin did not state (RFC 9110, 15.1). */
const HEURISTIC_STATUSES = new Set([200, 203, 204, 300, 301, 308, 404, 405, 410, 414, 501]);
/** Those that get a configured TTL. The rest can be provoked by one visitor's odd request. */
const CONFIGURED_TTL_STATUSES = new Set([200, 203, 204, 301, 308, 404, 410]);
/** The share of the time since Last-Modified that is taken as the TTL (RFC 9111, 4.2.2). */
const HEURISTIC_FRACTION = 0.1;
/** Seconds. A missing file is often about to be deployed. */
export const MAX_ERROR_TTL = 180;

/** The age in seconds that a response had when it left the previous hop (RFC 9111, 4.2.3). */
export function upstreamAge(headers: Headers, requestedAt: number): number {
  const stated = parseDeltaSeconds(splitList(headers.get("age"))[0]) ?? 0;
  const date = parseHttpDate(headers.get("date"), requestedAt);
  // Date is rounded down to a second, which must not cost `max-age=1` most of its life.
  const apparent = date === undefined ? 0 : Math.floor((requestedAt - date) / 1000);
  return Math.max(stated, apparent);
}

/** The freshness lifetime that the origin states, in seconds (RFC 9111, 4.2.1). */
export function statedTtl(
  headers: Headers,
  { directives, targeted }: ResponseDirectives,
  now: number,
): number | undefined {
  if (isUnqualified(directives, "no-cache")) return 0;
  const maxAge = secondsOf(directives, "s-maxage") ?? secondsOf(directives, "max-age");
  if (maxAge !== undefined || targeted) return maxAge;
  if (!headers.has("expires")) {
    const isLegacyNoCache = directives.size === 0 && /no-cache/i.test(headers.get("pragma") ?? "");
    return isLegacyNoCache ? 0 : undefined;
  }
  const expires = parseHttpDate(headers.get("expires"), now) ?? 0;
  const date = parseHttpDate(headers.get("date"), now) ?? now;
  return Math.max(0, Math.floor((expires - date) / 1000));
}

/** The TTL that a cache rule forces on this status; -1 forbids storing. */
export function forcedTtl({ overrides }: Policy, status: number): number | undefined {
  const edgeTtl = overrides.edge_ttl;
  const forStatus = edgeTtl?.status_code_ttl?.find(({ status_code, status_code_range: range }) =>
    range ? status >= (range.from ?? 0) && status <= (range.to ?? 999) : status === status_code,
  );
  if (forStatus) return forStatus.value;
  // A blanket TTL must not pin an outage or a redirect to the sign-in page.
  if (edgeTtl?.mode !== "override_origin" || !CONFIGURED_TTL_STATUSES.has(status)) return undefined;
  return edgeTtl.default === undefined ? undefined : cappedForErrors(edgeTtl.default, status);
}

/** A TTL for a response that states none, or the reason why it gets none. */
export function assumedTtl(
  { settings, overrides, now }: Policy,
  request: RequestHead,
  { status, headers }: ResponseHead,
  isPublic: boolean,
): number | CacheReason {
  if (overrides.edge_ttl?.mode === "bypass_by_default") return "no freshness information";
  const isPage = /^text\/html$|^application\/xhtml|[/+]json$/.test(mediaTypeOf(headers));
  const skipsQuery = settings.cacheLevel === "basic" && request.url.search !== "";
  const staticType = skipsQuery ? undefined : staticTypeOf(request.url.pathname);
  const defaultTtl = overrides.edge_ttl?.default ?? settings.staticTtl;

  const isConfirmedPage = overrides.confirm_public && overrides.edge_ttl?.default !== undefined;
  if (staticType || overrides.cache || isConfirmedPage) {
    if (!CONFIGURED_TTL_STATUSES.has(status)) return "response status";
    // /account/x.css answered with the account page is how cache deception works.
    if (staticType && isPage && status < 300) return "content type";
    return cappedForErrors(defaultTtl, status);
  }

  if (!settings.heuristicFreshness) return "no freshness information";
  const isAllowedStatus = isPublic || HEURISTIC_STATUSES.has(status);
  const modified = parseHttpDate(headers.get("last-modified"), now());
  if (modified === undefined || !isAllowedStatus || skipsQuery || (isPage && !isPublic)) {
    return "no freshness information";
  }
  const unchangedFor = ((parseHttpDate(headers.get("date"), now()) ?? now()) - modified) / 1000;
  const heuristic = Math.max(0, Math.floor(unchangedFor * HEURISTIC_FRACTION));
  return cappedForErrors(Math.min(heuristic, defaultTtl), status);
}

function cappedForErrors(ttl: number, status: number): number {
  return status >= 400 ? Math.min(ttl, MAX_ERROR_TTL) : ttl;
}
