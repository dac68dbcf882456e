import { urlDecode } from "../match/text.ts";
import type { MultiMap } from "../types.ts";

type Pair = readonly [name: string, value: string];

/** Decodes escapes of unreserved characters and upper-cases the rest, as in RFC 3986, 6.2.2. */
export function normalizeEscapes(text: string): string {
  if (!text.includes("%")) return text;
  return text.replace(/%([\da-f]{2})/gi, (match, hex: string) => {
    const character = String.fromCharCode(Number.parseInt(hex, 16));
    return /[\w.~-]/.test(character) ? character : match.toUpperCase();
  });
}

/**
 * Gives `/admin`, `//admin` and `/%61dmin` one spelling, as most origins do, so that a rule on one
 * holds for all. The URL parser has already resolved dot segments and backslashes.
 */
export function normalizePath(path: string): string {
  return normalizeEscapes(path.includes("//") ? path.replace(/\/{2,}/g, "/") : path);
}

/**
 * Escapes what no URL holds as it is, and upper-cases escapes. None is decoded: a rule against
 * `%2e` must not become one against every dot.
 */
export function spellAsUrl(text: string): string {
  return escapeUnprintable(text).replace(/%[\da-f]{2}/gi, (match) => match.toUpperCase());
}

/** Percent-encodes spaces, control characters and all that is not ASCII. */
export function escapeUnprintable(text: string): string {
  return text.replace(/[^!-~]+/g, (run) => encodeURIComponent(run.toWellFormed()));
}

/** What follows the last dot of the last segment. A leading dot starts no extension. */
export function extensionOf(path: string): string {
  const dot = path.lastIndexOf(".");
  return dot > path.lastIndexOf("/") + 1 ? path.slice(dot + 1) : "";
}

/** The pairs of a query string or form, not decoded. */
export function queryPairs(query: string): Pair[] {
  return query.split("&").filter(Boolean).map(splitPair);
}

export function withoutArguments(query: string, ...names: string[]): string {
  return query
    .split("&")
    .filter((pair) => !names.includes(splitPair(pair)[0]))
    .join("&");
}

/** Cookie names are decoded, since frameworks read `%61` and `a` as the same cookie. */
export function cookiePairs(header: string): Pair[] {
  const pairs: Pair[] = [];
  for (const cookie of header.split(";")) {
    const pair = splitPair(cookie);
    const name = pair[0].trim();
    if (!name && !pair[1]) continue;
    pairs.push([
      name.includes("%") ? urlDecode(name.replaceAll("+", "%2B")) : name,
      pair[1].trim(),
    ]);
  }
  return pairs;
}

/** Language tags, the most wanted first. */
export function acceptedLanguages(header: string): string[] {
  return header
    .split(",")
    .map((entry) => ({
      tag: entry.split(";", 1).join().trim(),
      weight: Number(/;\s*q=([\d.]+)/.exec(entry)?.[1] ?? 1),
    }))
    .filter(({ tag, weight }) => tag && weight > 0)
    .sort((a, b) => b.weight - a.weight)
    .map(({ tag }) => tag);
}

export function multiMap(pairs: Iterable<Pair>): MultiMap {
  const map = new Map<string, string[]>();
  for (const [name, value] of pairs) {
    const values = map.get(name);
    if (values) values.push(value);
    else map.set(name, [value]);
  }
  return map;
}

function splitPair(text: string): Pair {
  const equals = text.indexOf("=");
  return equals < 0 ? [text, ""] : [text.slice(0, equals), text.slice(equals + 1)];
}
