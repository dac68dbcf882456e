import type { Evaluate } from "../request/facts.ts";
import type { Node, NodeOf } from "../syntax/ast.ts";
import { Mistake } from "../syntax/error.ts";
import { HIDDEN, isScalar, type Value } from "../types.ts";
import { FUNCTIONS, type Parameter, type Signature } from "./functions.ts";
import { valueOfLiteral } from "./operators.ts";
import type { Literal } from "./patterns.ts";
import { suggest } from "./suggest.ts";
import { elementsOf, expectType, maskOf, type Term } from "./term.ts";

/** With `[*]` in its first argument, a function is applied to each element and gives an array. */
export function compileCall(node: NodeOf<"call">, compile: (node: Node) => Term): Term {
  const declared = signatureOf(node);
  const args: Term[] = [];
  for (const [position, arg] of node.args.entries()) {
    const term = compile(arg);
    const parameter = declared.required[position] ?? (declared.optional as Parameter);
    if (term.each && position > 0) throw new Mistake(arg, "only the first argument can use [*]");
    expectType({ ...term, each: false }, arg, parameter.types);
    if (parameter.literal) checkLiteral(arg, parameter.literal);
    if (parameter.sought && arg.kind === "literal") {
      const value = valueOfLiteral(arg.token, args[0]?.spell);
      args.push({ ...term, evaluate: () => value });
    } else args.push(term);
  }

  const [first, ...rest] = args;
  const replace = declared.prepare?.(...literalsOf(node.args.slice(1), rest));
  const signature = replace ? { ...declared, call: (text: string) => replace(text) } : declared;
  const { returns, ifMissing } = signature;
  const call = signature.call as (...values: Value[]) => Value;
  if (!first?.each || !isScalar(returns)) {
    const evaluate = directCall(
      signature,
      args.map((arg) => arg.evaluate),
    );
    const mask: Evaluate = (facts) => {
      const masks = args.map((arg) => maskOf(arg, facts));
      if (replace) return replace(first?.evaluate(facts) as string, masks[0]);
      if (signature.keepsPlaces) return call(...masks);
      const text = String(evaluate(facts));
      return masks.join().includes(HIDDEN) ? HIDDEN.repeat(text.length) : text;
    };
    return { type: returns, evaluate, mask };
  }
  return {
    type: `Array<${returns}>`,
    evaluate(facts) {
      const others = rest.map((arg) => arg.evaluate(facts));
      const elements = first.evaluate(facts);
      const apply = (element: Value) =>
        element === undefined || others.includes(undefined) ? ifMissing : call(element, ...others);
      return elements && elementsOf(elements).map(apply);
    },
  };
}

/** A literal's value needs no request. */
function literalsOf(nodes: readonly Node[], terms: readonly Term[]): Literal[] {
  return nodes.map((span, index) => ({
    span,
    text: String(terms[index]?.evaluate(null as never)),
  }));
}

/** Nearly every call has one or two arguments, and these need no array. */
function directCall({ call: typed, ifMissing }: Signature, args: readonly Evaluate[]): Evaluate {
  const call = typed as (...values: Value[]) => Value;
  const [first, second] = args;
  if (!first || args.length > 2) {
    return (facts) => {
      const values = args.map((arg) => arg(facts));
      return values.includes(undefined) ? ifMissing : call(...values);
    };
  }
  return (facts) => {
    const a = first(facts);
    const b = second?.(facts);
    if (a === undefined || (second && b === undefined)) return ifMissing;
    return second ? call(a, b) : call(a);
  };
}

function signatureOf(node: NodeOf<"call">): Signature {
  const name = node.name.text;
  const signature = FUNCTIONS.get(name);
  if (!signature) {
    throw new Mistake(node.name, `unknown function \`${name}\`${suggest(name, FUNCTIONS.keys())}`);
  }
  const least = signature.required.length;
  const most = signature.repeats ? Number.POSITIVE_INFINITY : least + (signature.optional ? 1 : 0);
  if (node.args.length >= least && node.args.length <= most) return signature;
  const wanted = least === most ? `${least}` : `${least} or ${signature.repeats ? "more" : most}`;
  const noun = most === 1 ? "argument" : "arguments";
  throw new Mistake(node, `${name}() takes ${wanted} ${noun}, not ${node.args.length}`);
}

function checkLiteral(arg: Node, check: NonNullable<Parameter["literal"]>): void {
  if (arg.kind !== "literal") throw new Mistake(arg, "this argument must be a literal");
  const wanted = check(valueOfLiteral(arg.token));
  if (wanted) throw new Mistake(arg, `this argument must be ${wanted}`);
}
