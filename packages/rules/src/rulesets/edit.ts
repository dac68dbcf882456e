import { newId } from "@selvedge/platform/id";
import { type Phase, phaseNamed, type Rule, type RuleInput } from "../phases/index.ts";
import { Refusal } from "../refusal.ts";
import { MAX_RULES, type Position, type Ruleset } from "./schema.ts";

/** An entry point before its first edit. */
export function emptyRuleset(phase: Phase, id: string, now: string): Ruleset {
  const names = { name: "default", description: "" };
  const { kind = "zone" } = phaseNamed(phase);
  return { id, ...names, kind, phase, version: "0", last_updated: now, rules: [] };
}

/** The next version of a ruleset. */
export function revise(
  ruleset: Ruleset,
  changes: Partial<Pick<Ruleset, "name" | "description" | "rules">>,
  now: string,
): Ruleset {
  const { name = ruleset.name, description = ruleset.description, rules = ruleset.rules } = changes;
  if (rules.length > MAX_RULES) {
    throw new Refusal("invalid", `A phase has at most ${MAX_RULES} rules`);
  }
  const refs = rules.map((rule) => rule.ref);
  const repeated = refs.find((ref, index) => refs.indexOf(ref) < index);
  if (repeated) throw new Refusal("invalid", `Two rules have the ref "${repeated}"`);
  return { ...ruleset, name, description, rules, version: next(ruleset), last_updated: now };
}

/** A whole new set of rules. One that names a present rule, by `id` or `ref`, keeps its ID. */
export function replaceRules(present: Rule[], inputs: readonly RuleInput[], now: string): Rule[] {
  const unclaimed = new Set(present);
  return inputs.map((input) => {
    const previous = [...unclaimed].find(({ id, ref }) => id === input.id || ref === input.ref);
    if (previous) unclaimed.delete(previous);
    return stamp(input, previous, now);
  });
}

/** The rule with this ID, or else with this `ref`. */
export function findRule(rules: readonly Rule[], id: string): Rule {
  const rule = rules.find((each) => each.id === id) ?? rules.find(({ ref }) => ref === id);
  if (!rule) throw new Refusal("not_found", `This ruleset has no rule with the ID "${id}"`);
  return rule;
}

/** Holds a rule to its phase's schema. `path` is where it stands in the request. */
export function parseRule(phase: Phase, input: unknown, path: PropertyKey[] = []): RuleInput {
  const parsed = phaseNamed(phase).schema.safeParse(input);
  if (parsed.success) return parsed.data;
  const [{ message = "Invalid rule", path: within = [] } = {}] = parsed.error.issues;
  throw new Refusal("invalid", message, [...path, ...within]);
}

/** A patch with an action and an expression is the whole rule; any other changes what it names. */
export function patchRule(phase: Phase, rule: Rule, patch: Record<string, unknown>, now: string) {
  const isWhole = patch.action !== undefined && patch.expression !== undefined;
  return stamp(parseRule(phase, isWhole ? patch : { ...rule, ...patch }), rule, now);
}

/** Puts a rule at a position. With none, a present rule stays where it is and a new one goes last. */
export function placeRule(rules: readonly Rule[], rule: Rule, position?: Position): Rule[] {
  const others = rules.filter(({ id }) => id !== rule.id);
  const current = rules.findIndex(({ id }) => id === rule.id);
  const fallback = current < 0 ? others.length : current;
  return others.toSpliced(position ? indexAt(others, position) : fallback, 0, rule);
}

/** Gives a rule its identity. An unchanged rule keeps its version, and so its rate counters. */
export function stamp(input: RuleInput, previous: Rule | undefined, now: string): Rule {
  const id = previous?.id ?? newId();
  const rule: Rule = {
    ...input,
    id,
    ref: input.ref ?? previous?.ref ?? id,
    enabled: input.enabled ?? true,
    version: previous?.version ?? "0",
    last_updated: previous?.last_updated ?? now,
  };
  if (previous && canonical(rule) === canonical(previous)) return previous;
  return { ...rule, version: next(rule), last_updated: now };
}

function indexAt(others: readonly Rule[], { before, after, index }: Position): number {
  const refuse = (message: string) => new Refusal("invalid", message, ["position"]);
  if (index !== undefined) {
    if (index > others.length + 1) throw refuse(`The index is at most ${others.length + 1}`);
    return index - 1;
  }
  if (before === "") return 0;
  if (after === "") return others.length;
  const anchor = others.findIndex(({ id }) => id === (before ?? after));
  if (anchor < 0) throw refuse(`No other rule has the ID "${before ?? after}"`);
  return before === undefined ? anchor + 1 : anchor;
}

function next({ version }: { version: string }): string {
  return String(Number(version) + 1);
}

/** Parameters have their keys in the schema's order; `stamp` can move the rule's own. */
function canonical(rule: Rule): string {
  return JSON.stringify(
    Object.keys(rule)
      .sort()
      .map((key) => [key, Reflect.get(rule, key)]),
  );
}
