import { splitList } from "./list.ts";

/** Lower-cased directive names, each with its unquoted argument, or "" if it has none. */
export type Directives = ReadonlyMap<string, string>;

/** RFC 9111, 1.2.2: larger numbers of seconds count as this one. */
const MAX_DELTA_SECONDS = 2 ** 31;

/** Parses Cache-Control. Of a repeated directive the first counts, unless a later one is bare. */
export function parseCacheControl(value: string | null): Directives {
  const directives = new Map<string, string>();
  for (const member of splitList(value)) {
    const equals = member.indexOf("=");
    const name = (equals < 0 ? member : member.slice(0, equals)).trim().toLowerCase();
    const argument = equals < 0 ? "" : unquote(member.slice(equals + 1));
    // `private="a", private` covers the whole response, in whichever order it is written.
    if (!directives.has(name) || argument === "") directives.set(name, argument);
  }
  return directives;
}

function unquote(text: string): string {
  return /^".*"$/.test(text) ? text.slice(1, -1).replace(/\\(.)/g, "$1") : text;
}

export function parseDeltaSeconds(text: string | undefined): number | undefined {
  return text && /^\d+$/.test(text) ? Math.min(Number(text), MAX_DELTA_SECONDS) : undefined;
}

/** A directive's seconds. A malformed argument counts as 0, which errs towards the origin. */
export function secondsOf(directives: Directives, name: string): number | undefined {
  return directives.has(name) ? (parseDeltaSeconds(directives.get(name)) ?? 0) : undefined;
}

/** Whether `private` or `no-cache` covers the whole response rather than some named fields. */
export function isUnqualified(directives: Directives, name: string): boolean {
  return directives.get(name) === "";
}
