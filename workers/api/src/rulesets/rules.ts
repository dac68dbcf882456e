import {
  type AnyPhase,
  anyRuleSchema,
  checkRule,
  findRule,
  PHASES,
  type Position,
  parseRule,
  patchRule,
  placeRule,
  positionSchema,
  type Rule,
  revise,
  stamp,
} from "@selvedge/rules";
import { z } from "zod";
import { operation } from "../http/index.ts";
import {
  byId,
  byPhase,
  type Edit,
  ENTRY_POINT,
  RULESET,
  writeRuleset,
  writesRuleset,
} from "./store.ts";

const position = positionSchema.optional();
const newRule = anyRuleSchema.extend({ position });
const byRuleId = byId.extend({ rule_id: z.string().describe("The rule's ID, or its ref") });

function place({ book, site, ruleset, now }: Edit, rule: Rule, at: Position | undefined) {
  checkRule(book, site, ruleset.phase, rule);
  return revise(ruleset, { rules: placeRule(ruleset.rules, rule, at) }, now);
}

function add(edit: Edit, { position, ...input }: { position?: Position }) {
  return place(edit, stamp(parseRule(edit.ruleset.phase, input), undefined, edit.now), position);
}

/** Each phase has an operation of its own, so that its words and its schema can be searched. */
export function addToPhase(phase: AnyPhase) {
  const { name, area, title, description, templates } = phase;
  return operation({
    ...writesRuleset,
    id: `${name}-rules-create`,
    method: "POST",
    path: `${ENTRY_POINT.replace("{ruleset_phase}", name)}/rules`,
    summary: `${title}: ${description.split(". ")[0]}`,
    description: [
      `Adds one ${phase.noun}.`,
      description,
      ...templates.slice(0, 2).map((rule) => JSON.stringify(rule)),
    ].join("\n"),
    scope: `${area}:write`,
    body: phase.schemaWith({ position }),
    handle: (call) => writeRuleset(call, { ruleset_phase: name }, (edit) => add(edit, call.body)),
  });
}

export const ruleOperations = [
  operation({
    ...writesRuleset,
    id: "entry-points-rules-create",
    method: "POST",
    path: `${ENTRY_POINT}/rules`,
    summary: "Add a firewall (WAF) rule, rate limit or any other rule to a phase's ruleset",
    description: [
      "Protects the origin from attacks and floods. Matches are in GET /zones/{zone_id}/analytics/firewall/events.",
      ...PHASES.filter(({ area }) => area === "firewall").map(
        ({ name, templates: [example] }) => `${name}: ${JSON.stringify(example)}`,
      ),
      "For another phase, describe this path with the phase's name in it.",
    ].join("\n"),
    params: byPhase,
    body: newRule,
    handle: (call) => writeRuleset(call, call.params, (edit) => add(edit, call.body)),
  }),
  operation({
    ...writesRuleset,
    id: "rules-create",
    method: "POST",
    path: `${RULESET}/rules`,
    summary: "Add a rule to a ruleset",
    params: byId,
    body: newRule,
    handle: (call) => writeRuleset(call, call.params, (edit) => add(edit, call.body)),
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
      writeRuleset(call, call.params, (edit) => {
        const { position, ...patch } = call.body;
        const present = findRule(edit.ruleset.rules, call.params.rule_id);
        return place(edit, patchRule(edit.ruleset.phase, present, patch, edit.now), position);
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
      writeRuleset(call, call.params, ({ ruleset, now }) => {
        const doomed = findRule(ruleset.rules, call.params.rule_id);
        return revise(ruleset, { rules: ruleset.rules.filter((rule) => rule !== doomed) }, now);
      }),
  }),
];
