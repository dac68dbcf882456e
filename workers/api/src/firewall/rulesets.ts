import { rulebook } from "@selvedge/contract/firewall";
import { newId } from "@selvedge/platform/id";
import {
  checkRule,
  description,
  emptyRuleset,
  entryPoint,
  MAX_RULES,
  type Phase,
  phaseSchema,
  Refusal,
  type Rulebook,
  type Ruleset,
  replaceRules,
  revise,
  ruleInputSchema,
  rulesetSchema,
  rulesetSummarySchema,
  withoutRuleset,
} from "@selvedge/rules";
import { z } from "zod";
import { operation, ZONE } from "../http/index.ts";
import { readDocument } from "../zone/client.ts";
import {
  byId,
  byPhase,
  dryRunQuery,
  ENTRY_POINT,
  findRuleset,
  noContent,
  RULESET,
  write,
  writeRuleset,
} from "./store.ts";

const readOnly = z.string().optional().meta({ readOnly: true });

const rulesetInput = z.strictObject({
  name: z.string().min(1).max(256).optional(),
  description: description.optional(),
  kind: z
    .literal("zone", { error: ({ input }) => `The kind "${input}" is not supported; use zone` })
    .optional(),
  phase: phaseSchema.optional(),
  rules: z.array(ruleInputSchema).max(MAX_RULES).optional().describe("Replaces every rule"),
  id: readOnly,
  version: readOnly,
  last_updated: readOnly,
  // In a ruleset that was exported from Cloudflare.
  source: readOnly,
});

/** An empty body is more likely a failed export than a wish to change nothing. */
const rulesetUpdate = rulesetInput.refine((input) => Object.keys(input).length > 0, {
  message: "Give rules, name or description",
});

export function summarize({ rules: _, ...summary }: Ruleset) {
  return summary;
}

export function entryPointOrNew(book: Rulebook, phase: Phase, now: string): Ruleset {
  return entryPoint(book, phase) ?? emptyRuleset(phase, newId(), now);
}

function replace(
  book: Rulebook,
  current: Ruleset,
  input: z.infer<typeof rulesetInput>,
  now: string,
) {
  if (input.phase && input.phase !== current.phase) {
    throw new Refusal("invalid", `This ruleset's phase is ${current.phase}`, ["phase"]);
  }
  const rules = input.rules && replaceRules(current.rules, input.rules, now);
  for (const [index, rule] of rules?.entries() ?? []) {
    checkRule(book, current.phase, rule, ["rules", index]);
  }
  return revise(current, { ...input, rules }, now);
}

export const rulesetOperations = [
  operation({
    id: "rulesets-list",
    method: "GET",
    path: `${ZONE}/rulesets`,
    summary: "List the rulesets of firewall rules, rate limits and cache rules",
    scope: "firewall:read",
    result: z.array(rulesetSummarySchema),
    handle: async ({ env }) => (await readDocument(env, rulebook)).rulesets.map(summarize),
  }),
  operation({
    id: "rulesets-create",
    method: "POST",
    path: `${ZONE}/rulesets`,
    summary: "Create a phase's ruleset",
    description: "A phase has one ruleset. This is refused if that one has ever been written.",
    scope: "firewall:write",
    query: dryRunQuery,
    body: rulesetInput.extend({ phase: phaseSchema }),
    result: rulesetSchema.nullable(),
    handle: (call) =>
      writeRuleset(call, (book, now) => {
        const current = entryPointOrNew(book, call.body.phase, now);
        if (current.version === "0") return replace(book, current, call.body, now);
        const message = `${current.phase} has the ruleset ${current.id} already. Update that one`;
        throw new Refusal("invalid", message, ["phase"]);
      }),
  }),
  operation({
    id: "rulesets-get",
    method: "GET",
    path: RULESET,
    summary: "Get a ruleset with its rules",
    scope: "firewall:read",
    params: byId,
    result: rulesetSchema,
    handle: async ({ env, params }) => findRuleset(await readDocument(env, rulebook), params),
  }),
  operation({
    id: "rulesets-update",
    method: "PUT",
    path: RULESET,
    summary: "Replace a ruleset's rules",
    scope: "firewall:write",
    params: byId,
    query: dryRunQuery,
    body: rulesetUpdate,
    result: rulesetSchema.nullable(),
    handle: (call) =>
      writeRuleset(call, (book, now) =>
        replace(book, findRuleset(book, call.params), call.body, now),
      ),
  }),
  operation({
    id: "rulesets-delete",
    method: "DELETE",
    path: RULESET,
    summary: "Delete a ruleset with all its versions",
    scope: "firewall:write",
    params: byId,
    query: dryRunQuery,
    async handle(call) {
      await write(call, rulebook, (book) =>
        withoutRuleset(book, findRuleset(book, call.params).id),
      );
      return noContent();
    },
  }),
  operation({
    id: "entry-points-get",
    method: "GET",
    path: ENTRY_POINT,
    summary: "Get a phase's entry point ruleset: its firewall rules, rate limits or cache rules",
    scope: "firewall:read",
    params: byPhase,
    result: rulesetSchema,
    handle: async ({ env, params }) => findRuleset(await readDocument(env, rulebook), params),
  }),
  operation({
    id: "entry-points-update",
    method: "PUT",
    path: ENTRY_POINT,
    summary:
      "Replace a phase's entry point ruleset: all firewall rules, rate limits or cache rules",
    scope: "firewall:write",
    params: byPhase,
    query: dryRunQuery,
    body: rulesetUpdate,
    result: rulesetSchema.nullable(),
    handle: (call) =>
      writeRuleset(call, (book, now) =>
        replace(book, entryPointOrNew(book, call.params.ruleset_phase, now), call.body, now),
      ),
  }),
];
