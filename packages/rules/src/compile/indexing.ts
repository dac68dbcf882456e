import type { Field } from "../request/fields.ts";
import type { NodeOf } from "../syntax/ast.ts";
import { Mistake } from "../syntax/error.ts";
import type { Token } from "../syntax/lexer.ts";
import { integerOf, stringOf } from "../syntax/literals.ts";
import { elementOf, type MultiMap, type Value } from "../types.ts";
import { elementsOf, type Term } from "./term.ts";

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;

/** `field` is what the target names, if it is a bare field. */
export function compileIndex({ key }: NodeOf<"index">, target: Term, field?: Field): Term {
  const type = elementOf(target.type);
  if (!type) throw new Mistake(key, `${target.type} cannot be indexed`);
  const isMap = target.type === "Map<Array<String>>";
  const { evaluate, each, spell } = target;

  if (key.text === "*") {
    if (isMap) {
      return { type, each: true, evaluate: (facts) => [...(evaluate(facts) as MultiMap).values()] };
    }
    if (!each) return { type, each: true, evaluate, spell };
    return { type, each, evaluate: (facts) => elementsOf(evaluate(facts)).flatMap(elementsOf) };
  }

  if (isMap !== (key.kind === "string")) {
    throw new Mistake(key, isMap ? 'a map takes a "key" or *' : "an array takes a position or *");
  }
  const readHeader = field?.readHeader;
  if (readHeader) {
    const name = headerName(key);
    return { type, evaluate: (facts) => readHeader(facts, name) };
  }
  const pick = isMap ? byKey(stringOf(key)) : byPosition(key);
  if (each) return { type, each, evaluate: (facts) => elementsOf(evaluate(facts)).map(pick) };
  return { type, evaluate: (facts) => pick(evaluate(facts)), spell: isMap ? undefined : spell };
}

function byKey(name: string): (map: Value) => Value {
  return (map) => (map as MultiMap).get(name);
}

function byPosition(key: Token): (array: Value) => Value {
  const position = integerOf(key);
  if (position < 0) throw new Mistake(key, "positions count from 0");
  return (array) => elementsOf(array)[position];
}

function headerName(key: Token): string {
  const name = stringOf(key);
  if (!HEADER_NAME.test(name)) throw new Mistake(key, "this is not a header's name");
  return name;
}
