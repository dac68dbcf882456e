import { compileRule } from "./compile.ts";
import { emptyRuleset } from "./edit.ts";
import { listFinder, type NamedList } from "./lists.ts";
import { Refusal } from "./refusal.ts";
import type { Rule } from "./rule-schema.ts";
import { PHASES, type Phase, type Ruleset } from "./ruleset-schema.ts";

/** Earlier versions that are kept, over all rulesets, and the most JSON that they may take. */
export const MAX_HISTORY_VERSIONS = 50;
export const MAX_HISTORY_CHARACTERS = 400_000;

/** Rules and the names of lists are stored as one, so that a rule never names a missing list. */
export interface Rulebook {
  /** At most one for each phase: its entry point. */
  rulesets: Ruleset[];
  /** Superseded versions, the newest first. */
  history: Ruleset[];
  lists: NamedList[];
}

/** Every phase starts with an empty entry point, so that a first rule has somewhere to go. */
export const NEW_RULEBOOK: Rulebook = {
  rulesets: PHASES.map((phase, index) =>
    emptyRuleset(phase, String(index + 1).padStart(32, "0"), new Date(0).toISOString()),
  ),
  history: [],
  lists: [],
};

export function entryPoint(book: Rulebook, phase: Phase): Ruleset | undefined {
  return book.rulesets.find((ruleset) => ruleset.phase === phase);
}

/** Makes a version the current one. Its rules must have passed `checkRule`. */
export function withRuleset(book: Rulebook, ruleset: Ruleset): Rulebook {
  const previous = entryPoint(book, ruleset.phase);
  const history = previous && previous.version !== "0" ? [previous, ...book.history] : book.history;
  let characters = 0;
  return {
    ...book,
    rulesets: PHASES.flatMap((phase) =>
      phase === ruleset.phase ? ruleset : (entryPoint(book, phase) ?? []),
    ),
    history: history.slice(0, MAX_HISTORY_VERSIONS).filter((version) => {
      characters += JSON.stringify(version).length;
      return characters <= MAX_HISTORY_CHARACTERS;
    }),
  };
}

export function withoutRuleset(book: Rulebook, id: string): Rulebook {
  const isOther = (ruleset: Ruleset) => ruleset.id !== id;
  return {
    ...book,
    rulesets: book.rulesets.filter(isOther),
    history: book.history.filter(isOther),
  };
}

/** Refuses a rule that the gateway could not run. `path` is where it stands in the request. */
export function checkRule(
  book: Rulebook,
  phase: Phase,
  rule: Rule,
  path: PropertyKey[] = [],
): void {
  try {
    compileRule(rule, phase, listFinder(book.lists));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal(error.kind, error.message, [...path, ...error.path]);
  }
}

/** The rules that use a list, disabled ones included. */
export function rulesUsing(book: Rulebook, listName: string): Rule[] {
  const findList = listFinder(book.lists);
  return book.rulesets.flatMap(({ phase, rules }) =>
    rules
      .filter((rule) => JSON.stringify(rule).includes(`$${listName}`))
      .filter((rule) => compileRule(rule, phase, findList).lists.has(listName)),
  );
}
