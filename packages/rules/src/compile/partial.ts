import type { Facts } from "../request/facts.ts";
import type { Node } from "../syntax/ast.ts";
import { parse } from "../syntax/parser.ts";
import { compileFilter, type Options } from "./compile.ts";

/** Undefined if the answer depends on a field that is not known. */
export type PartialFilter = (
  facts: Facts,
  isKnown: (field: string) => boolean,
) => boolean | undefined;

/**
 * Compiles a valid expression for requests of which only some fields are known, in three-valued
 * logic: `false and unknown` is false, and `true and unknown` is unknown.
 *
 * @example
 * const filter = compilePartial('http.request.method eq "POST" and ip.src in $bad');
 * filter(facts, (field) => field !== "ip.src"); // false for a GET, undefined for a POST
 */
export function compilePartial(source: string, options: Options = {}): PartialFilter {
  function compile(node: Node): PartialFilter {
    if (node.kind === "not") {
      const operand = compile(node.operand);
      return (...known) => {
        const truth = operand(...known);
        return truth === undefined ? undefined : !truth;
      };
    }
    if (node.kind === "logical") {
      const sides = [compile(node.left), compile(node.right)];
      const decisive = node.operator === "or";
      return (...known) => {
        const truths = sides.map((side) => side(...known));
        if (node.operator !== "xor" && truths.includes(decisive)) return decisive;
        if (truths.includes(undefined)) return undefined;
        return node.operator === "xor" ? truths[0] !== truths[1] : !decisive;
      };
    }
    const { matches, fields } = compileFilter(source.slice(node.start, node.end), options);
    return (facts, isKnown) => ([...fields].every(isKnown) ? matches(facts) : undefined);
  }
  return compile(parse(source));
}
