import type { Evaluate, Facts } from "../request/facts.ts";
import { Mistake, type Span } from "../syntax/error.ts";
import { HIDDEN, type Spell, type Type, type Value } from "../types.ts";

/** A type-checked part of an expression, ready to run. */
export interface Term {
  readonly type: Type;
  readonly evaluate: Evaluate;
  /** After `[*]`: `type` is that of one element, and `evaluate` gives them all. */
  readonly each?: boolean;
  /** For its text, or the keys of a map. */
  readonly spell?: Spell;
  /** See `maskOf`. Without it, the visitor chose all of the value. */
  readonly mask?: Evaluate;
}

/**
 * A term's text with `HIDDEN` for each character that the visitor was free to choose. It shows
 * whose words name the host in a redirect.
 */
export function maskOf({ mask, evaluate }: Term, facts: Facts): string {
  return mask ? String(mask(facts)) : HIDDEN.repeat(String(evaluate(facts)).length);
}

export function expectType(term: Term, span: Span, types: readonly Type[]): void {
  if (!term.each && types.includes(term.type)) return;
  const found = term.each ? `each ${term.type} of an array` : term.type;
  const hint =
    term.type === "Array<Boolean>"
      ? "; wrap it in any() or all()"
      : types.includes("Boolean") && !types.includes("Integer")
        ? "; compare it with a value"
        : "";
  throw new Mistake(span, `expected ${types.join(" or ")}, found ${found}${hint}`);
}

/** The elements of an array. A missing array has none. */
export function elementsOf(value: Value): readonly Value[] {
  return (value as readonly Value[] | undefined) ?? [];
}
