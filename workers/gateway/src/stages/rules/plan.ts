import { type ListContents, listContents, rulebook } from "@selvedge/contract/firewall";
import { errorMessage, log } from "@selvedge/platform";
import {
  type CompiledRule,
  cacheRules,
  firewallRules,
  listFinder,
  type Rulebook,
  Plan as Rules,
  rateLimits,
} from "@selvedge/rules";
import type { ZoneSnapshot } from "../../zone/snapshot.ts";

/** The enabled rules of each phase, compiled. */
export interface Plan {
  readonly custom: readonly CompiledRule<typeof firewallRules>[];
  readonly rateLimits: readonly CompiledRule<typeof rateLimits>[];
  readonly cache: readonly CompiledRule<typeof cacheRules>[];
  readonly readsBody: boolean;
  readonly readsScores: boolean;
}

const BODY_FIELD = /^http\.request\.body\.(?!mime|truncated)/;
const SCORER_FIELD = /^cf\.waf\.|^http\.request\.body\.truncated/;

let latest: { book: Rulebook; contents: ListContents; plan: Plan } | undefined;

/** Compiles only when the rules or the lists have changed. */
export function planOf(zone: ZoneSnapshot): Plan {
  const book = zone.read(rulebook);
  const contents = zone.read(listContents);
  if (latest?.book !== book || latest.contents !== contents) {
    latest = { book, contents, plan: compilePlan(book, contents) };
  }
  return latest.plan;
}

function compilePlan(book: Rulebook, { items }: ListContents): Plan {
  const rules = new Rules(book, listFinder(book.lists, items), (id, error) =>
    log("error", "firewall.rule_ignored", { rule_id: id, error: errorMessage(error) }),
  );
  const fields = [...rules.fields];
  return {
    custom: rules.rulesOf(firewallRules),
    rateLimits: rules.rulesOf(rateLimits),
    cache: rules.rulesOf(cacheRules),
    readsBody: fields.some((name) => BODY_FIELD.test(name)),
    readsScores: fields.some((name) => SCORER_FIELD.test(name)),
  };
}
