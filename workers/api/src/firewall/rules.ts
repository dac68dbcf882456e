import {
  checkRule,
  findRule,
  type Position,
  patchRule,
  placeRule,
  positionSchema,
  type Rule,
  type Rulebook,
  type Ruleset,
  revise,
  ruleSchemaWith,
  rulesetSchema,
  stamp,
} from "@selvedge/rules";
import { z } from "zod";
import { operation } from "../http/index.ts";
import { entryPointOrNew } from "./rulesets.ts";
import {
  byId,
  byPhase,
  dryRunQuery,
  ENTRY_POINT,
  findRuleset,
  RULESET,
  writeRuleset,
} from "./store.ts";

const position = positionSchema.optional();
const newRule = ruleSchemaWith({ position });
const byRuleId = byId.extend({ rule_id: z.string() });

const writesRuleset = {
  scope: "firewall:write",
  query: dryRunQuery,
  result: rulesetSchema.nullable(),
} as const;

function place(
  book: Rulebook,
  ruleset: Ruleset,
  rule: Rule,
  at: Position | undefined,
  now: string,
) {
  checkRule(book, ruleset.phase, rule);
  return revise(ruleset, { rules: placeRule(ruleset.rules, rule, at) }, now);
}

function add(book: Rulebook, ruleset: Ruleset, body: z.infer<typeof newRule>, now: string) {
  const { position, ...input } = body;
  return place(book, ruleset, stamp(input, undefined, now), position, now);
}

export const ruleOperations = [
  operation({
    ...writesRuleset,
    id: "entry-points-rules-create",
    method: "POST",
    path: `${ENTRY_POINT}/rules`,
    summary: "Add a firewall (WAF) rule, rate limit or cache rule to a phase's ruleset",
    description: [
      "Protects the origin from attacks and floods, or sets how paths are cached.",
      'http_request_firewall_custom: {action: "block", expression: "cf.waf.score le 20"}.',
      'http_ratelimit: {action: "block", expression: "true", ratelimit: {characteristics: ["ip.src"], period: 60, requests_per_period: 300, mitigation_timeout: 60}}.',
      'http_request_cache_settings: {action: "set_cache_settings", expression, action_parameters: {cache: true}}.',
      "It acts within 2 seconds. Matches are in GET /zones/{zone_id}/analytics/firewall/events.",
    ].join("\n"),
    params: byPhase,
    body: newRule,
    handle: (call) =>
      writeRuleset(call, (book, now) =>
        add(book, entryPointOrNew(book, call.params.ruleset_phase, now), call.body, now),
      ),
  }),
  operation({
    ...writesRuleset,
    id: "rules-create",
    method: "POST",
    path: `${RULESET}/rules`,
    summary: "Add a rule to a ruleset",
    params: byId,
    body: newRule,
    handle: (call) =>
      writeRuleset(call, (book, now) => add(book, findRuleset(book, call.params), call.body, now)),
  }),
  operation({
    ...writesRuleset,
    id: "rules-update",
    method: "PATCH",
    path: `${RULESET}/rules/{rule_id}`,
    summary: "Change, enable, disable or move a rule",
    description:
      "A body with `action` and `expression` is the whole rule. Any other changes only the fields that it names.",
    params: byRuleId,
    body: z.looseObject({ enabled: z.boolean().optional(), position }),
    handle: (call) =>
      writeRuleset(call, (book, now) => {
        const { position, ...patch } = call.body;
        const ruleset = findRuleset(book, call.params);
        const rule = patchRule(findRule(ruleset.rules, call.params.rule_id), patch, now);
        return place(book, ruleset, rule, position, now);
      }),
  }),
  operation({
    ...writesRuleset,
    id: "rules-delete",
    method: "DELETE",
    path: `${RULESET}/rules/{rule_id}`,
    summary: "Delete a rule",
    params: byRuleId,
    handle: (call) =>
      writeRuleset(call, (book, now) => {
        const ruleset = findRuleset(book, call.params);
        const doomed = findRule(ruleset.rules, call.params.rule_id);
        return revise(ruleset, { rules: ruleset.rules.filter((rule) => rule !== doomed) }, now);
      }),
  }),
];
