import { type Directives, parseCacheControl, unquote } from "./cache-control.ts";
import { splitList } from "./list.ts";

/** Fields addressed to CDNs (RFC 9213), the most specific first. */
const TARGETED_FIELDS = ["cloudflare-cdn-cache-control", "cdn-cache-control"];

const TAKES_SECONDS = new Set(["max-age", "s-maxage", "stale-while-revalidate", "stale-if-error"]);

// A member of a structured-field dictionary (RFC 9651). Parameters are allowed and ignored.
const KEY = "[a-z*][a-z0-9_.*-]*";
const ITEM = String.raw`-?\d+(?:\.\d+)?|"(?:[^"\\]|\\["\\])*"|\?[01]|[a-z*][\w!#$%&'*+.^|~:/-]*`;
const MEMBER = new RegExp(
  String.raw`^(${KEY})(?:=(${ITEM}|\([^)]*\)))?(?:; *${KEY}(?:=(?:${ITEM}))?)*$`,
  "i",
);

export interface ResponseDirectives {
  directives: Directives;
  /** The directives came from a field for CDNs, so Expires does not apply either. */
  targeted: boolean;
}

/** The directives that bind this cache: those of the first valid field that addresses it. */
export function responseDirectives(headers: Headers): ResponseDirectives {
  for (const field of TARGETED_FIELDS) {
    const directives = parseDictionary(headers.get(field));
    if (directives?.size) return { directives, targeted: true };
  }
  return { directives: parseCacheControl(headers.get("cache-control")), targeted: false };
}

/** Unlike Cache-Control, a targeted field with any fault is ignored as a whole. */
function parseDictionary(value: string | null): Directives | undefined {
  const directives = new Map<string, string>();
  for (const member of splitList(value)) {
    const [, key, item = "?1"] = MEMBER.exec(member) ?? [];
    const name = key?.toLowerCase();
    if (name === undefined) return undefined;
    if (TAKES_SECONDS.has(name) && !/^\d+$/.test(item)) return undefined;
    if (item !== "?0") directives.set(name, item === "?1" ? "" : unquote(item));
  }
  return directives;
}
