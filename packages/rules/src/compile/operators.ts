import { parseIp, parseIpRange, type Range } from "../match/ip.ts";
import { rangeSet } from "../match/range-set.ts";
import type { Member, NodeOf, Operator } from "../syntax/ast.ts";
import { Mistake } from "../syntax/error.ts";
import type { Token } from "../syntax/lexer.ts";
import { integerOf, patternOf, stringOf } from "../syntax/literals.ts";
import type { Scalar, Spell, Type } from "../types.ts";
import { compileRegex, compileWildcard } from "./patterns.ts";

/** A test of a value that is present and of the checked type. */
export type Test = (value: never) => boolean;

type Comparable = string | number;

const ORDERED: readonly Type[] = ["String", "Integer"];

const APPLIES_TO: Record<Operator, readonly Type[]> = {
  eq: [...ORDERED, "IP"],
  ne: [...ORDERED, "IP"],
  lt: ORDERED,
  le: ORDERED,
  gt: ORDERED,
  ge: ORDERED,
  contains: ["String"],
  matches: ["String"],
  wildcard: ["String"],
  "strict wildcard": ["String"],
  bitwise_and: ["Integer"],
};

export function typeOfLiteral({ kind }: Token): Scalar {
  if (kind === "string") return "String";
  return kind === "integer" ? "Integer" : "IP";
}

export function valueOfLiteral(token: Token, spell: Spell = String): Comparable {
  if (token.kind === "string") return spell(stringOf(token));
  if (token.kind === "integer") return integerOf(token);
  if (token.text.includes("/")) {
    throw new Mistake(token, `a range goes in a set: in {${token.text}}`);
  }
  return parseIp(token.text) ?? notAnAddress(token);
}

export function comparisonTest(
  type: Scalar,
  { operator, at, right }: NodeOf<"compare">,
  spell?: Spell,
): Test {
  if (!APPLIES_TO[operator].includes(type)) {
    const hint = type === "Boolean" ? "; write it alone, or after `not`" : "";
    throw new Mistake(at, `\`${operator}\` does not apply to ${type}${hint}`);
  }
  expectLiteral(type, right);
  if (operator === "matches") {
    const regex = compileRegex({ span: right, text: patternOf(right) });
    return (value: string) => regex.test(value);
  }

  const literal = valueOfLiteral(right, spell);
  switch (operator) {
    case "eq":
      return (value: Comparable) => value === literal;
    case "ne":
      return (value: Comparable) => value !== literal;
    case "lt":
      return (value: Comparable) => value < literal;
    case "le":
      return (value: Comparable) => value <= literal;
    case "gt":
      return (value: Comparable) => value > literal;
    case "ge":
      return (value: Comparable) => value >= literal;
    case "bitwise_and":
      return (value: number) => (BigInt(Math.trunc(value) || 0) & BigInt(literal)) !== 0n;
    case "contains":
      return (value: string) => value.includes(literal as string);
    case "strict wildcard":
    case "wildcard":
      return compileWildcard({ span: right, text: literal as string }, operator !== "wildcard")
        .matches;
  }
}

export function setTest(type: Scalar, members: readonly Member[], spell?: Spell): Test {
  for (const { from } of members) expectLiteral(type, from);
  if (type !== "String") return rangeSet(members.map(rangeOf));

  const range = members.find(({ from, to }) => from !== to);
  if (range) throw new Mistake(range.from, "only integers and addresses form ranges");
  const strings = new Set(members.map(({ from }) => valueOfLiteral(from, spell)));
  return (value: string) => strings.has(value);
}

function rangeOf({ from, to }: Member): Range<Comparable> {
  if (from === to && from.kind === "ip") return parseIpRange(from.text) ?? notAnAddress(from);
  const [first, last] = [valueOfLiteral(from), valueOfLiteral(to)];
  const span = { start: from.start, end: to.end };
  if (from.kind === "ip" && String(first).length !== String(last).length) {
    throw new Mistake(span, "a range cannot mix IPv4 and IPv6");
  }
  if (first > last) throw new Mistake(span, "this range ends before it starts");
  return [first, last];
}

function expectLiteral(type: Scalar, token: Token): void {
  const found = typeOfLiteral(token);
  if (found === type) return;
  if (type === "Integer" && /^\d+\.\d+$/.test(token.text)) integerOf(token);
  const hint = found === "String" ? "; write it without quotes" : "";
  throw new Mistake(token, `expected ${type}, found ${found}${hint}`);
}

function notAnAddress(token: Token): never {
  throw new Mistake(token, `\`${token.text}\` is not an IP address or CIDR range`);
}
