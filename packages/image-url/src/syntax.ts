import { badOptions, quote } from "./errors.ts";
import { MAX_OPTION_DEPTH } from "./limits.ts";

/** `text`, `(a,b)` or `(key=value,…)`. */
export type Value = string | Value[] | Group;
export type Group = Map<string, Value>;

/** Short names for the key at the end of a path, such as `width` or `draw.width`. */
const ALIASES = new Map([
  ["w", "width"],
  ["h", "height"],
  ["g", "gravity"],
  ["f", "format"],
  ["q", "quality"],
  ["scq", "slow-connection-quality"],
  ["face-zoom", "zoom"],
  ["m", "mode"],
  ["mb", "mobile"],
  ["dt", "desktop"],
  ["b", "breakpoints"],
  ["bp", "breakpoints"],
]);

/** Splits at each comma that is outside all parentheses, dropping empty parts. */
function splitParts(text: string): string[] {
  const parts: string[] = [];
  let depth = 0;
  let start = 0;
  for (let index = 0; index < text.length && depth >= 0; index++) {
    if (text[index] === "(") depth++;
    else if (text[index] === ")") depth--;
    else if (text[index] === "," && depth === 0) {
      parts.push(text.slice(start, index));
      start = index + 1;
    }
  }
  if (depth !== 0) throw badOptions(`Unbalanced parentheses in ${quote(text)}`);
  parts.push(text.slice(start));
  return parts.map((part) => part.trim()).filter((part) => part !== "");
}

function checkDepth(depth: number): void {
  if (depth > MAX_OPTION_DEPTH) {
    throw badOptions(`Options are nested more than ${MAX_OPTION_DEPTH} levels deep`);
  }
}

const isPair = (part: string) => /^[^(=]+=/.test(part);

function parseValue(text: string, depth: number): Value {
  if (!text.startsWith("(")) return text;
  if (!text.endsWith(")")) throw badOptions(`Unexpected text after the group in ${quote(text)}`);
  checkDepth(depth + 1);
  const parts = splitParts(text.slice(1, -1));
  return parts.some(isPair)
    ? parsePairs(parts, depth + 1)
    : parts.map((part) => parseValue(part, depth + 1));
}

/** A bare value beside dotted keys is the group's mode: `fit=cover,fit.upscale=generate`. */
export const asGroup = (value: Value): Group =>
  value instanceof Map ? value : new Map([["mode", value]]);

/** The last value of a key wins; groups are merged key by key. */
function assign(group: Group, key: string, value: Value): void {
  const earlier = group.get(key);
  if (earlier === undefined || !(earlier instanceof Map || value instanceof Map)) {
    group.set(key, value);
    return;
  }
  const merged = asGroup(earlier);
  for (const [innerKey, innerValue] of asGroup(value)) assign(merged, innerKey, innerValue);
  group.set(key, merged);
}

function parsePairs(parts: string[], depth: number): Group {
  const group: Group = new Map();
  for (const part of parts) {
    if (!isPair(part)) throw badOptions(`Option ${quote(part)} is not of the form key=value`);
    const equals = part.indexOf("=");
    const [key = "", ...innerKeys] = part
      .slice(0, equals)
      .trim()
      .toLowerCase()
      .split(".")
      .map((name) => ALIASES.get(name) ?? name);
    checkDepth(depth + innerKeys.length);
    const leaf = parseValue(part.slice(equals + 1).trim(), depth + innerKeys.length);
    const value = innerKeys.reduceRight<Value>((inner, name) => new Map([[name, inner]]), leaf);
    assign(group, key, value);
  }
  return group;
}

/** Reads decoded options into a tree, in which flat, dotted and grouped spellings look alike. */
export function parseSyntax(text: string): Group {
  const parts = splitParts(text);
  if (parts.length === 0) throw badOptions("At least one option is required");
  return parsePairs(parts, 0);
}
