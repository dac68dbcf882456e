import type { PageRule } from "../page-rules/schema.ts";
import type { Phase } from "../phases/index.ts";
import { Facts, type RequestFacts } from "../request/facts.ts";
import { parseRule, stamp } from "../rulesets/edit.ts";
import { Plan, type ZoneRules } from "../rulesets/plan.ts";

export type Rules = Partial<Record<Phase, object[]>>;

/** For tests: compiles rules as the gateway does, but throws if one is invalid. */
export function planOf(rules: Rules, rest: Partial<ZoneRules> = {}): Plan {
  const rulesets = (Object.entries(rules) as [Phase, object[]][]).map(([phase, inputs]) => ({
    phase,
    rules: inputs.map((input, index) => ({
      ...stamp(parseRule(phase, input), undefined, ""),
      id: `${phase}-${index}`,
    })),
  }));
  return new Plan(
    { rulesets, pageRules: [], ...rest },
    () => undefined,
    (_, error) => {
      throw error;
    },
  );
}

export function factsOf(url: string, more: Partial<RequestFacts> = {}): Facts {
  const request = { method: "GET", headers: new Headers(), ip: "192.0.2.7", time: 0 };
  return new Facts({ ...request, url: new URL(url, "https://example.com"), ...more });
}

export function redirect(expression: string, target_url: object, more: object = {}) {
  return {
    expression,
    action: "redirect",
    action_parameters: { from_value: { target_url, ...more } },
  };
}

export function pageRule(value: string, actions: PageRule["actions"], priority = 1): PageRule {
  const targets: PageRule["targets"] = [
    { target: "url", constraint: { operator: "matches", value } },
  ];
  return {
    id: value,
    targets,
    actions,
    priority,
    status: "active",
    created_on: "",
    modified_on: "",
  };
}
