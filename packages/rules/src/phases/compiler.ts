import { compileFilter, compileValue, type Filter, type Options } from "../compile/compile.ts";
import { Refusal } from "../refusal.ts";
import type { Facts } from "../request/facts.ts";
import { ExpressionError } from "../syntax/error.ts";
import type { Type } from "../types.ts";

export type Path = readonly PropertyKey[];

export interface Either {
  value?: string;
  expression?: string;
}

/** Text that may depend on the request. It is missing if a value that it needs is. */
export type Text = (facts: Facts) => string | undefined;

/** Compiles the expressions of one rule, and notes what they read. A `path` lies in the rule. */
export class RuleCompiler {
  readonly fields = new Set<string>();
  readonly lists = new Set<string>();
  readonly options: Options;

  constructor(options: Options) {
    this.options = options;
  }

  filter(source: string, path: Path, options?: Options): Filter {
    return this.#noted(path, () => compileFilter(source, { ...this.options, ...options }));
  }

  value(source: string, path: Path, types?: readonly Type[]) {
    return this.#noted(path, () => compileValue(source, this.options, types));
  }

  /** Compiles `{value}` or `{expression}`. */
  either({ value, expression }: Either, path: Path) {
    if (expression !== undefined) {
      const term = this.value(expression, [...path, "expression"], ["String"]);
      return { ...term, evaluate: term.evaluate as Text };
    }
    const evaluate: Text = () => value;
    return { type: "String", evaluate, mask: evaluate, fields: new Set<string>() } as const;
  }

  #noted<T extends Pick<Filter, "fields" | "lists">>(path: Path, compile: () => T): T {
    try {
      const compiled = compile();
      for (const name of compiled.fields) this.fields.add(name);
      for (const name of compiled.lists) this.lists.add(name);
      return compiled;
    } catch (error) {
      throw error instanceof ExpressionError ? new Refusal("invalid", error.message, path) : error;
    }
  }
}
