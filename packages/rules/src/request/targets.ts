import { HIDDEN } from "../types.ts";
import { escapeUnprintable } from "./parts.ts";

/** Characters in a URL that a rule makes. Origins and browsers refuse longer ones. */
export const MAX_TARGET_LENGTH = 16_384;

const SCHEME = /^[a-z][a-z\d+.-]*:\/\//i;
const AUTHORITY = /^([^/]*\/\/)([^/?#]*)/;
const PARENT = /(?:^|\/)(?:\.|%2e){2}(?:$|\/)/i;
/** Some origins decode slashes, or drop `;parameters`, before they resolve `..`. */
const PARENT_AT_ORIGIN = /(?:^|\/|%2f|%5c)(?:\.|%2e){2}(?:$|\/|%2f|%5c|;)/i;

/** A URL parser drops line breaks and reads a backslash as a slash, so these go first. */
function escapeText(text: string): string {
  return escapeUnprintable(text).replaceAll("\\", "%5C");
}

/**
 * `url` with another path or query, or undefined if the path would climb out of the folder that
 * the rule put it in. A `?` or `#` stays part of the text that holds it.
 */
export function rewrittenUrl(url: URL, path?: string, query?: string): URL | undefined {
  const rewritten = new URL(url);
  if (path !== undefined) {
    const escaped = escapeText(path);
    if (PARENT_AT_ORIGIN.test(escaped)) return undefined;
    rewritten.pathname = escaped;
  }
  if (query !== undefined) rewritten.search = escapeUnprintable(query);
  return rewritten.href.length > MAX_TARGET_LENGTH ? undefined : rewritten;
}

/**
 * A redirect's `Location`, or undefined if `target` is no URL or if the visitor's text chose its
 * site. `mask` is `target` with that text hidden. A bare host gets the scheme of `from`.
 */
export function locationOf(target: string, mask: string, from: URL): string | undefined {
  const scheme = target.startsWith("/") || SCHEME.test(target) ? "" : `${from.protocol}//`;
  const location = escapeText(scheme + target);
  const url = URL.parse(location, from.href);
  if (!url || url.username || url.password || location.length > MAX_TARGET_LENGTH) return undefined;
  if (PARENT.test(location.replace(/[?#].*/s, ""))) return undefined;
  const staysHere = url.hostname === from.hostname && /^https?:$/.test(url.protocol);
  return staysHere || ownerChoseSite(scheme + target, scheme + mask) ? location : undefined;
}

export const NOT_A_TARGET =
  "Expected a URL such as https://example.com/page, or a path such as /page";

/** Whether the owner's own text is somewhere to redirect to. */
export function isTarget(text: string): boolean {
  return !/\p{Cc}/u.test(text) && !!locationOf(text, text, new URL("https://example.invalid"));
}

/** The visitor's text may name a subdomain, but only of a domain that the rule spells out. */
function ownerChoseSite(target: string, mask: string): boolean {
  const [, lead = "", host = ""] = AUTHORITY.exec(target) ?? [];
  if (!host || mask.slice(0, lead.length).includes(HIDDEN)) return false;
  const chosen = mask.slice(lead.length, lead.length + host.length).lastIndexOf(HIDDEN) + 1;
  if (chosen === 0) return true;
  return /^[\w.-]+$/.test(host.slice(0, chosen)) && /\.[^.]+\.[^.]/.test(host.slice(chosen));
}

/** Puts a query in place of the one that `location` has. */
export function withQuery(location: string, search: string): string {
  return location.replace(/(?:\?[^#]*)?(?=#|$)/, () => search);
}
