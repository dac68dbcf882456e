import { lowerAscii } from "../match/text.ts";
import { parseWildcard } from "../match/wildcard.ts";
import type { Evaluate } from "../request/facts.ts";
import type { Node, NodeOf } from "../syntax/ast.ts";
import type { Token } from "../syntax/lexer.ts";
import { patternOf } from "../syntax/literals.ts";
import { parse } from "../syntax/parser.ts";
import { compileValue } from "./compile.ts";
import { valueOfLiteral } from "./operators.ts";

/** A plain test of some text of the request. */
export interface Clue {
  /** Names what `read` gives. */
  readonly subject: string;
  readonly read: Evaluate;
  readonly kind: "whole" | "prefix" | "part";
  readonly text: string;
}

/** These are not known yet when a request's rules are shortlisted. */
const LATE = /http\.response\.|http\.request\.body\.|cf\.waf\.|\$\w/;
/** What every match starts with. The last character is left out, as a quantifier may follow it. */
const REGEX_PREFIX = /^\^([\w/-]+)[\w/-][^|]*$/;

/**
 * Clues of which one holds whenever a valid filter matches, or undefined if there are none such.
 *
 * @example
 * cluesOf('ssl and http.host in {"a" "b"}'); // http.host is wholly "a", or wholly "b"
 */
export function cluesOf(source: string): Clue[] | undefined {
  const sourceOf = ({ start, end }: Node) => source.slice(start, end);

  function about(
    subject: string,
    kind: Clue["kind"],
    texts: (spelt: (token: Token) => string) => string[],
  ) {
    if (LATE.test(subject)) return undefined;
    const { evaluate: read, spell } = compileValue(subject);
    const spelt = (token: Token) => String(valueOfLiteral(token, spell));
    return texts(spelt).map((text) => ({ subject, read, kind, text }));
  }

  function inComparison({ left, operator, right }: NodeOf<"compare">): Clue[] | undefined {
    const subject = sourceOf(left);
    if (right.kind !== "string") return undefined;
    if (operator === "eq") return about(subject, "whole", (spelt) => [spelt(right)]);
    if (operator === "contains") return about(subject, "part", (spelt) => [spelt(right)]);
    if (operator === "matches") {
      const prefix = REGEX_PREFIX.exec(patternOf(right))?.[1];
      return prefix ? about(subject, "prefix", () => [prefix]) : undefined;
    }
    if (operator !== "wildcard" && operator !== "strict wildcard") return undefined;
    const [clue] = about(subject, "part", (spelt) => [longestPart(spelt(right))]) ?? [];
    if (!clue) return undefined;
    const read: Evaluate = (facts) => lowerAscii(String(clue.read(facts) ?? ""));
    return [
      { subject: `${subject} in lower case`, read, kind: "part", text: lowerAscii(clue.text) },
    ];
  }

  function find(node: Node): Clue[] | undefined {
    switch (node.kind) {
      case "logical": {
        const left = find(node.left);
        if (node.operator === "and") return left ?? find(node.right);
        const right = left && find(node.right);
        return left && right && [...left, ...right];
      }
      case "compare":
        return inComparison(node);
      case "in-set":
        if (node.members[0]?.from.kind !== "string") return undefined;
        return about(sourceOf(node.left), "whole", (spelt) =>
          node.members.map(({ from }) => spelt(from)),
        );
      case "call": {
        const [subject, sought] = node.args;
        const kind = ({ starts_with: "prefix", ends_with: "part" } as const)[node.name.text];
        if (!kind || !subject || sought?.kind !== "literal") return undefined;
        return about(sourceOf(subject), kind, (spelt) => [spelt(sought.token)]);
      }
      default:
        return undefined;
    }
  }
  return find(parse(source));
}

function longestPart(pattern: string): string {
  const parts = parseWildcard(pattern) as string[];
  return parts.reduce((longest, part) => (part.length > longest.length ? part : longest));
}
