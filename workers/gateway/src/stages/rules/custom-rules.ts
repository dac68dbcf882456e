import type { CompiledRule, Facts, Rule } from "@selvedge/rules";

export interface Verdict {
  matched: Rule[];
  blockedBy?: Rule;
  skipsRateLimits?: boolean;
  skipsAttackLog?: boolean;
}

/** Runs the rules in order, until one blocks the request or skips the rest. */
export function applyCustomRules(facts: Facts, rules: readonly CompiledRule[]): Verdict {
  const verdict: Verdict = { matched: [] };
  for (const { rule, matches } of rules) {
    if (!matches(facts)) continue;
    verdict.matched.push(rule);
    if (rule.action === "block") return { ...verdict, blockedBy: rule };
    if (rule.action !== "skip") continue;

    const { ruleset, phase, phases = [], products = [] } = rule.action_parameters;
    verdict.skipsRateLimits ||= phases.includes("http_ratelimit") || products.includes("rateLimit");
    verdict.skipsAttackLog ||=
      phases.includes("http_request_firewall_managed") || products.includes("waf");
    if (ruleset || phase) break;
  }
  return verdict;
}
