import { challengeLevel, type firewallRules } from "../phases/firewall.ts";
import type { Rule } from "../phases/index.ts";
import type { Facts } from "../request/facts.ts";
import type { CompiledRule } from "../rulesets/plan.ts";

type Rules = readonly CompiledRule<typeof firewallRules>[];

/** The fields to leave out of a request's score. An exception applies wherever its rule stands. */
export function exceptedFields(unscored: Facts, rules: Rules): string[] {
  return rules.flatMap(({ excepts, matches }) =>
    excepts.length > 0 && matches(unscored) ? excepts : [],
  );
}

export interface Verdict {
  matched: Rule<typeof firewallRules>[];
  /** The rule that blocks or challenges the request. */
  endedBy?: Rule<typeof firewallRules>;
  skipsRateLimits?: boolean;
  skipsAttackLog?: boolean;
}

/**
 * Runs the rules in order, until one ends the request or skips the rest. `hasPassed` says whether
 * the client has passed a challenge of some level; such a rule then does not match.
 */
export function applyCustomRules(
  facts: Facts,
  rules: Rules,
  hasPassed = (_level: number) => false,
): Verdict {
  const verdict: Verdict = { matched: [] };
  for (const { rule, matches } of rules) {
    if (!matches(facts)) continue;
    const level = challengeLevel(rule.action);
    if (level > 0 && hasPassed(level)) continue;
    verdict.matched.push(rule);
    if (rule.action === "log") continue;
    if (rule.action !== "skip") return { ...verdict, endedBy: rule };

    const { ruleset, phase, phases = [], products = [] } = rule.action_parameters;
    verdict.skipsRateLimits ||= phases.includes("http_ratelimit") || products.includes("rateLimit");
    verdict.skipsAttackLog ||=
      phases.includes("http_request_firewall_managed") || products.includes("waf");
    if (ruleset || phase) break;
  }
  return verdict;
}
