import type { Filter, FindList } from "../compile/compile.ts";
import { RuleCompiler } from "../phases/compiler.ts";
import type { PhaseDefinition } from "../phases/define.ts";
import { type AnyPhase, isPhase, phaseNamed, type Rule } from "../phases/index.ts";
import type { Ruleset } from "./schema.ts";

/** A rule that is ready to run, with what its phase's `compile` made of it. */
export type CompiledRule<P extends AnyPhase = AnyPhase> = ReturnType<P["compile"]> & {
  readonly rule: Rule<P>;
  readonly matches: Filter["matches"];
  /** The fields and lists that any of its expressions reads. */
  readonly fields: ReadonlySet<string>;
  readonly lists: ReadonlySet<string>;
};

/** @throws {Refusal} with a path inside the rule. */
export function compileRule(rule: Rule, phase: AnyPhase, list: FindList): CompiledRule {
  const compiler = new RuleCompiler({ list, response: phase.readsResponse });
  const { matches } = compiler.filter(rule.expression, ["expression"]);
  const compiled = (phase as PhaseDefinition<string, unknown, object>).compile(rule, compiler);
  return { ...compiled, rule, matches, fields: compiler.fields, lists: compiler.lists };
}

/**
 * The enabled rules of every phase, compiled.
 *
 * @example
 * const plan = new Plan(book.rulesets, findList, (rule, error) => console.error(rule.id, error));
 * const matched = plan.rulesOf(cacheRules).filter(({ matches }) => matches(facts));
 */
export class Plan {
  /** The fields that any rule reads. */
  readonly fields = new Set<string>();
  readonly #rules = new Map<AnyPhase, CompiledRule[]>();

  /** A rule that another release stored may not compile. It is left out, and told to `ignore`. */
  constructor(
    rulesets: readonly Pick<Ruleset, "phase" | "rules">[],
    findList: FindList,
    ignore: (rule: Rule, error: unknown) => void,
  ) {
    for (const ruleset of rulesets.filter(({ phase }) => isPhase(phase))) {
      const phase = phaseNamed(ruleset.phase);
      const compiled = ruleset.rules.flatMap((rule) => {
        try {
          return rule.enabled ? compileRule(rule, phase, findList) : [];
        } catch (error) {
          ignore(rule, error);
          return [];
        }
      });
      this.#rules.set(phase, compiled);
      for (const { fields } of compiled) for (const name of fields) this.fields.add(name);
    }
  }

  rulesOf<P extends AnyPhase>(phase: P): readonly CompiledRule<P>[] {
    return (this.#rules.get(phase) ?? []) as CompiledRule<P>[];
  }
}
