import { RE2JS, RE2JSException } from "re2js";
import { lowerAscii } from "../match/text.ts";
import { type Capture, parseWildcard, wildcardMatcher } from "../match/wildcard.ts";
import { Mistake, type Span } from "../syntax/error.ts";

/** Instructions in a compiled regular expression. Matching costs at most this much per character. */
export const MAX_REGEX_SIZE = 5000;
/** References in one replacement, as on Cloudflare. Bounds how much a call can grow its text. */
export const MAX_REFERENCES = 8;
/** Characters in its result, past which that is missing. Nested calls would multiply it. */
export const MAX_REPLACED_LENGTH = 262_144;

/** A string literal, and where it stands. */
export interface Literal {
  readonly span: Span;
  readonly text: string;
}

/** Finds a match in `source`, and copies what it keeps from `from`, which is as long. */
export type Replacer = (source: string, from?: string) => string | undefined;

/** RE2 never backtracks, so no pattern lets a visitor's input stall the gateway. */
export function compileRegex({ span, text }: Literal): RE2JS {
  try {
    const regex = RE2JS.compile(text);
    if (regex.programSize() <= MAX_REGEX_SIZE) return regex;
    throw new Mistake(span, `this regular expression needs over ${MAX_REGEX_SIZE} instructions`);
  } catch (error) {
    throw error instanceof RE2JSException ? new Mistake(span, error.message) : error;
  }
}

export function compileWildcard({ span, text }: Literal, isStrict: boolean) {
  const parts = parseWildcard(isStrict ? text : lowerAscii(text));
  if ("error" in parts) throw new Mistake(span, parts.error);
  const strict = wildcardMatcher(parts);
  const lenient: typeof strict = (value, captures) => strict(lowerAscii(value), captures);
  return { matches: isStrict ? strict : lenient, stars: parts.length - 1 };
}

export function regexReplacer(pattern: Literal, replacement: Literal): Replacer {
  const regex = compileRegex(pattern);
  const groups = regex.groupCount();
  return replacer(replacement, groups, (source) => {
    const match = regex.matcher(source);
    if (!match.find()) return undefined;
    return Array.from({ length: groups + 1 }, (_, n): Capture => [match.start(n), match.end(n)]);
  });
}

export function wildcardReplacer(
  pattern: Literal,
  replacement: Literal,
  flags?: Literal,
): Replacer {
  const { matches, stars } = compileWildcard(pattern, flags?.text === "s");
  return replacer(replacement, stars, (source) => {
    const captures: Capture[] = [[0, source.length]];
    return matches(source, captures) ? captures : undefined;
  });
}

/** `find` gives the whole match, and then each group. */
function replacer(
  replacement: Literal,
  groups: number,
  find: (source: string) => Capture[] | undefined,
): Replacer {
  const parts = parseReplacement(replacement, groups);
  return (source, from = source) => {
    const captures = find(source);
    if (!captures) return from;
    const [[start, end]] = captures as [Capture];
    const copy = (part: string | number) =>
      typeof part === "string" ? part : from.slice(...(captures[part] as Capture));
    const result = from.slice(0, start) + parts.map(copy).join("") + from.slice(end);
    return result.length > MAX_REPLACED_LENGTH ? undefined : result;
  };
}

/** Text, and the numbers of the groups between. */
function parseReplacement({ span, text }: Literal, groups: number): (string | number)[] {
  const parts = Array.from(text.matchAll(/\$\{(\d+)\}|\$(\d+)|\$\$?|[^$]+/g), (match) => {
    const group = match[1] ?? match[2];
    if (group === undefined) return match[0] === "$$" ? "$" : match[0];
    if (Number(group) <= groups) return Number(group);
    throw new Mistake(span, `${match[0]} refers to nothing: the pattern captures ${groups}`);
  });
  if (parts.filter((part) => typeof part === "number").length > MAX_REFERENCES) {
    throw new Mistake(span, `a replacement has at most ${MAX_REFERENCES} references`);
  }
  return parts;
}
