import { Mistake, type Span } from "./error.ts";

export type TokenKind = "string" | "ip" | "integer" | "word" | "list" | "symbol" | "end";

export interface Token extends Span {
  readonly kind: TokenKind;
  readonly text: string;
}

/** Tried in order. An IPv6 address can begin like a word or a number, but only it has a colon. */
const PATTERNS: readonly [TokenKind, RegExp][] = [
  ["string", /"(?:[^"\\]|\\.)*"|r(#*)".*?"\1/sy],
  ["ip", /(?:[\da-f]*:[\da-f:]*(?:\.\d+)*|\d+(?:\.\d+)+)(?:\/\d+)?/iy],
  ["integer", /-?\d\w*/y],
  ["word", /(?!r#*")[a-z_]\w*(?:\.\w+)*/iy],
  ["list", /\$[\w.]+/y],
  ["symbol", /==|!=|<=|>=|&&|\|\||\^\^|\.\.|[<>~!&(){}[\],*]/y],
];

const SPACE = /\s*/y;

export function tokenize(source: string): Token[] {
  const tokens: Token[] = [];
  let start = matchAt(SPACE, source, 0).length;
  while (start < source.length) {
    const token = tokenAt(source, start);
    tokens.push(token);
    start = token.end + matchAt(SPACE, source, token.end).length;
  }
  return tokens;
}

function tokenAt(source: string, start: number): Token {
  for (const [kind, pattern] of PATTERNS) {
    const text = matchAt(pattern, source, start);
    if (text) return { kind, text, start, end: start + text.length };
  }
  const [character = ""] = source.slice(start, start + 2);
  throw new Mistake({ start, end: start + character.length }, explainStray(character));
}

function matchAt(pattern: RegExp, source: string, offset: number): string {
  pattern.lastIndex = offset;
  return pattern.exec(source)?.[0] ?? "";
}

function explainStray(character: string): string {
  if (character === '"' || character === "r") return "this string has no closing quote";
  if ("'`‘’“”„".includes(character)) return 'write strings in straight double quotes: "text"';
  if (character === "=") return "compare with `eq` or `==`";
  const code = character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0");
  return `unexpected character \`${character}\` (U+${code})`;
}
