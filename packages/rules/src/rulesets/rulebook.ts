import { newId } from "@selvedge/platform/id";
import { listFinder, type NamedList } from "../lists/catalog.ts";
import type { PageRule } from "../page-rules/schema.ts";
import type { PhaseDefinition, Site } from "../phases/define.ts";
import { isPhase, PHASES, type Phase, phaseNamed, type Rule } from "../phases/index.ts";
import { Refusal } from "../refusal.ts";
import { emptyRuleset } from "./edit.ts";
import { compilePageRule, compileRule, type ReadyRule } from "./plan.ts";
import type { Ruleset } from "./schema.ts";

/** Earlier versions that are kept of one ruleset. */
export const MAX_HISTORY_VERSIONS = 50;
/** The JSON that all earlier versions may take, and what one ruleset's may take in any case. */
export const MAX_HISTORY_CHARACTERS = 400_000;
export const OWN_HISTORY_CHARACTERS = 30_000;

/** Rules and the names of lists are stored as one, so that a rule never names a missing list. */
export interface Rulebook {
  /** At most one for each phase: its entry point. */
  rulesets: Ruleset[];
  /** Superseded versions, the newest first. */
  history: Ruleset[];
  lists: NamedList[];
  /** Signs challenges, and is never shown. It comes with the first rule, so no gateway has one without the other. */
  secret?: string;
  /** In the order of their creation. */
  pageRules: PageRule[];
}

/** Every phase starts with an empty entry point, so that a first rule has somewhere to go. */
export const NEW_RULEBOOK: Rulebook = {
  rulesets: PHASES.toSorted((a, b) => a.number - b.number).map(({ name, number }) =>
    emptyRuleset(name, String(number).padStart(32, "0"), new Date(0).toISOString()),
  ),
  history: [],
  lists: [],
  pageRules: [],
};

/** Version 1 had the first three phases, and no Page Rules. */
export function upgradeRulebook(stored: unknown): Rulebook {
  const book = stored as Rulebook;
  return {
    ...book,
    pageRules: [],
    rulesets: [...book.rulesets, ...NEW_RULEBOOK.rulesets.slice(3)],
  };
}

export function entryPoint(book: Rulebook, phase: Phase): Ruleset | undefined {
  return book.rulesets.find((ruleset) => ruleset.phase === phase);
}

/**
 * Makes a version the current one. Its rules must have passed `checkRule`. Other phases keep
 * their rules and their history, whatever those hold.
 */
export function withRuleset(book: Rulebook, ruleset: Ruleset): Rulebook {
  const previous = entryPoint(book, ruleset.phase);
  const others = book.history.filter(({ phase }) => phase !== ruleset.phase);
  const own = book.history.filter(({ phase }) => phase === ruleset.phase);
  if (previous && previous.version !== "0") own.unshift(previous);

  const spare = MAX_HISTORY_CHARACTERS - JSON.stringify(others).length;
  let room = Math.max(spare, OWN_HISTORY_CHARACTERS);
  const kept = own.slice(0, MAX_HISTORY_VERSIONS).filter((version) => {
    room -= JSON.stringify(version).length;
    return room >= 0;
  });
  return {
    ...book,
    rulesets: previous
      ? book.rulesets.map((each) => (each === previous ? ruleset : each))
      : [...book.rulesets, ruleset],
    history: [...kept, ...others],
    secret: book.secret ?? newId() + newId(),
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
  site: Site,
  phase: Phase,
  rule: Rule,
  path: PropertyKey[] = [],
): void {
  try {
    checkFit(compileRule(rule, phaseNamed(phase), listFinder(book.lists)), site);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal(error.kind, error.message, [...path, ...error.path]);
  }
}

export function checkPageRule(site: Site, pageRule: PageRule): void {
  try {
    for (const compiled of compilePageRule(pageRule).rules) {
      if (pageRule.status === "active") checkFit(compiled, site);
    }
  } catch (error) {
    if (!(error instanceof Refusal) || error.path[0] === "targets") throw error;
    // The path is that of the derived rule, whose last names still tell which action is meant.
    const names = error.path.slice(1).map(String).join(".");
    throw new Refusal(error.kind, `${names}: ${error.message}`, ["actions"]);
  }
}

/** A rule that no longer fits can still be turned off. */
function checkFit({ phase, rule }: ReadyRule, site: Site): void {
  if (rule.enabled) (phase as PhaseDefinition).check?.(rule, site);
}

/** The rules that use a list, disabled ones included. */
export function rulesUsing(book: Rulebook, listName: string): Rule[] {
  const findList = listFinder(book.lists);
  const uses = (phase: Phase, rule: Rule) => {
    try {
      return !isPhase(phase) || compileRule(rule, phaseNamed(phase), findList).lists.has(listName);
    } catch {
      // Another release stored it, and it names the list.
      return true;
    }
  };
  return book.rulesets.flatMap(({ phase, rules }) =>
    rules.filter((rule) => JSON.stringify(rule).includes(listName) && uses(phase, rule)),
  );
}
