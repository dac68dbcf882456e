import { compileFilter, compileValue, type Filter, type Options } from "../compile/compile.ts";
import { Refusal } from "../refusal.ts";
import type { Facts } from "../request/facts.ts";
import { ExpressionError } from "../syntax/error.ts";
import type { Type } from "../types.ts";

export type Path = readonly PropertyKey[];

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

  text(source: string, path: Path): Text {
    return this.value(source, path, ["String"]).evaluate as Text;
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
