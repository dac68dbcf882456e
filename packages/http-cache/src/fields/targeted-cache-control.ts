import { type Dictionary, parseDictionary } from "structured-headers";
import { type Directives, parseCacheControl } from "./cache-control.ts";

/** Fields addressed to CDNs (RFC 9213), the most specific first. */
const TARGETED_FIELDS = ["cloudflare-cdn-cache-control", "cdn-cache-control"];

const TAKES_SECONDS = new Set(["max-age", "s-maxage", "stale-while-revalidate", "stale-if-error"]);

export interface ResponseDirectives {
  directives: Directives;
  /** The directives came from a field for CDNs, so Expires does not apply either. */
  targeted: boolean;
}

/** The directives that bind this cache: those of the first valid field that addresses it. */
export function responseDirectives(headers: Headers): ResponseDirectives {
  for (const field of TARGETED_FIELDS) {
    const directives = parseTargeted(headers.get(field));
    if (directives?.size) return { directives, targeted: true };
  }
  return { directives: parseCacheControl(headers.get("cache-control")), targeted: false };
}

/** Unlike Cache-Control, a targeted field with any fault is ignored as a whole. */
function parseTargeted(value: string | null): Directives | undefined {
  const directives = new Map<string, string>();
  for (const [name, [item]] of dictionaryOf(value)) {
    if (TAKES_SECONDS.has(name) && !(Number.isInteger(item) && Number(item) >= 0)) return undefined;
    if (item !== false) directives.set(name, item === true ? "" : String(item));
  }
  return directives;
}

function dictionaryOf(value: string | null): Dictionary {
  try {
    // Names are case-insensitive here, though not in a structured field.
    return value ? parseDictionary(value.toLowerCase()) : new Map();
  } catch {
    return new Map();
  }
}
