import type { List } from "../lists/list.ts";
import type { Evaluate, Facts } from "../request/facts.ts";
import { FIELDS } from "../request/fields.ts";
import type { LogicalOperator, Node, NodeOf } from "../syntax/ast.ts";
import { ExpressionError, Mistake } from "../syntax/error.ts";
import type { Token } from "../syntax/lexer.ts";
import { parse } from "../syntax/parser.ts";
import { isScalar, type Scalar, type Spell, type Type, type Value } from "../types.ts";
import { compileCall } from "./calls.ts";
import { compileIndex } from "./indexing.ts";
import { comparisonTest, setTest, type Test, typeOfLiteral, valueOfLiteral } from "./operators.ts";
import { suggest } from "./suggest.ts";
import { elementsOf, expectType, type Term } from "./term.ts";

/** Finds the list that `$name` refers to. */
export type FindList = (name: string) => List | undefined;

export interface Options {
  readonly list?: FindList;
  /** Allows `http.response.*`, which exists only once the response does. */
  readonly response?: boolean;
}

export interface Filter {
  readonly matches: (facts: Facts) => boolean;
  /** The names of the fields and of the lists that it reads. */
  readonly fields: ReadonlySet<string>;
  readonly lists: ReadonlySet<string>;
}

/**
 * Parses and type-checks an expression, and turns it into closures: Workers cannot `eval`.
 *
 * @example
 * const filter = compileFilter('cf.waf.score le 20 and not ip.src in {192.0.2.0/24}');
 * filter.matches(new Facts(request));
 *
 * @throws {ExpressionError}
 */
export function compileFilter(source: string, options: Options = {}): Filter {
  const { evaluate, fields, lists } = compileSource(source, options, (term, node) =>
    expectType(term, node, ["Boolean"]),
  );
  return { matches: evaluate as Filter["matches"], fields, lists };
}

/** Compiles an expression that gives a value, such as a rate limit's characteristic. */
export function compileValue(
  source: string,
  options: Options = {},
  types: readonly Type[] = ["String", "Integer", "Boolean", "IP", "Array<String>"],
) {
  return compileSource(source, options, (term, node) => expectType(term, node, types));
}

function compileSource(source: string, options: Options, check: (term: Term, node: Node) => void) {
  try {
    const compiler = new Compiler(source, options);
    const node = parse(source);
    const term = compiler.compile(node);
    check(term, node);
    return { ...term, fields: compiler.fields, lists: compiler.lists };
  } catch (error) {
    throw error instanceof Mistake ? new ExpressionError(source, error) : error;
  }
}

const CONNECTIVES: Record<LogicalOperator, (left: Evaluate, right: Evaluate) => Evaluate> = {
  and: (left, right) => (facts) => left(facts) && right(facts),
  or: (left, right) => (facts) => left(facts) || right(facts),
  xor: (left, right) => (facts) => left(facts) !== right(facts),
};

const ELEMENTWISE: Record<LogicalOperator, (left: Value, right: Value) => Value> = {
  and: (left, right) => left && right,
  or: (left, right) => left || right,
  xor: (left, right) => left !== right,
};

class Compiler {
  readonly fields = new Set<string>();
  readonly lists = new Set<string>();
  readonly #source: string;
  readonly #options: Options;

  constructor(source: string, options: Options) {
    this.#source = source;
    this.#options = options;
  }

  compile(node: Node): Term {
    switch (node.kind) {
      case "literal": {
        const value = valueOfLiteral(node.token);
        return { type: typeOfLiteral(node.token), evaluate: () => value, mask: () => value };
      }
      case "name":
        return this.#name(node.token);
      case "call": {
        const term = compileCall(node, (arg) => this.compile(arg));
        const text = this.#source.slice(node.start, node.end);
        return term.type === "Boolean" ? term : remembered(text, term);
      }
      case "index": {
        const field = node.target.kind === "name" ? FIELDS.get(node.target.token.text) : undefined;
        return compileIndex(node, this.compile(node.target), field);
      }
      case "compare":
        return this.#test(
          node.left,
          (type, spell) => comparisonTest(type, node, spell),
          node.operator === "ne",
        );
      case "in-set":
        return this.#test(node.left, (type, spell) => setTest(type, node.members, spell));
      case "in-list":
        return this.#test(node.left, (type) => this.#list(node.list, type).has);
      case "not":
        return this.#not(node.operand);
      case "logical":
        return this.#logical(node);
    }
  }

  #name(token: Token): Term {
    const name = token.text;
    if (name === "true") return { type: "Boolean", evaluate: () => true };
    if (name === "false") return { type: "Boolean", evaluate: () => false };
    const field = FIELDS.get(name);
    if (!field) {
      throw new Mistake(token, `unknown field \`${name}\`${suggest(name, FIELDS.keys())}`);
    }
    if (name.startsWith("http.response.") && !this.#options.response) {
      throw new Mistake(
        token,
        "only response phases and a rate limit's counting_expression can read the response",
      );
    }
    this.fields.add(name);
    return { type: field.type, evaluate: field.read, spell: field.spell, mask: field.mask };
  }

  #list(token: Token, type: Scalar): List {
    const name = token.text.slice(1);
    const list = this.#options.list?.(name);
    if (!list) throw new Mistake(token, `there is no list named \`${name}\``);
    if (list.type !== type) throw new Mistake(token, `this list holds ${list.type}, not ${type}`);
    this.lists.add(name);
    return list;
  }

  #test(left: Node, testFor: (type: Scalar, spell?: Spell) => Test, ifMissing = false): Term {
    if (left.kind === "literal") throw new Mistake(left, "the field goes before the operator");
    const { type, evaluate, each, spell } = this.compile(left);
    if (!isScalar(type)) {
      const fix = type === "Map<Array<String>>" ? '["name"][0]' : "[0], or [*] inside any()";
      throw new Mistake(left, `${type} cannot be compared; pick from it with ${fix}`);
    }
    const test = testFor(type, spell);
    if (each) {
      return eachTruth(evaluate, (value) =>
        value === undefined ? ifMissing : test(value as never),
      );
    }
    return {
      type: "Boolean",
      evaluate(facts) {
        const value = evaluate(facts);
        return value === undefined ? ifMissing : test(value as never);
      },
    };
  }

  #not(operand: Node): Term {
    const { type, evaluate } = this.#truth(operand);
    if (type === "Boolean") return { type, evaluate: (facts) => !evaluate(facts) };
    return eachTruth(evaluate, (value) => !value);
  }

  #logical(node: NodeOf<"logical">): Term {
    const [left, right] = [this.#truth(node.left), this.#truth(node.right)];
    if (left.type === "Boolean" || right.type === "Boolean") {
      expectType(left, node.left, ["Boolean"]);
      expectType(right, node.right, ["Boolean"]);
      const evaluate = CONNECTIVES[node.operator](left.evaluate, right.evaluate);
      return { type: "Boolean", evaluate };
    }
    const combine = ELEMENTWISE[node.operator];
    return {
      type: "Array<Boolean>",
      evaluate(facts) {
        const [lefts, rights] = [left.evaluate(facts), right.evaluate(facts)];
        if (!lefts || !rights) return undefined;
        const others = elementsOf(rights);
        return elementsOf(lefts)
          .slice(0, others.length)
          .map((value, position) => combine(value, others[position]));
      },
    };
  }

  #truth(node: Node): Term {
    const term = this.compile(node);
    if (term.type !== "Array<Boolean>") expectType(term, node, ["Boolean"]);
    return term;
  }
}

function remembered(source: string, { type, evaluate, mask }: Term): Term {
  return { type, mask, evaluate: (facts) => facts.recall(source, evaluate) };
}

/** Checks each element. A missing array stays missing, so that `all()` of it is false. */
function eachTruth(evaluate: Evaluate, check: (value: Value) => boolean): Term {
  return {
    type: "Array<Boolean>",
    evaluate: (facts) => (evaluate(facts) as readonly Value[] | undefined)?.map(check),
  };
}
