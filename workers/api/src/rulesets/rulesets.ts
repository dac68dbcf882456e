import { rulebook } from "@selvedge/contract/firewall";
import {
  anyRuleSchema,
  checkRule,
  description,
  MAX_RULES,
  parseRule,
  phaseSchema,
  Refusal,
  type Ruleset,
  replaceRules,
  revise,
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
  type Edit,
  ENTRY_POINT,
  mayAccess,
  noContent,
  phaseScopes,
  RULESET,
  readableRuleset,
  tagged,
  writableRuleset,
  write,
  writeRuleset,
  writesRuleset,
} from "./store.ts";

const readOnly = z.string().optional().meta({ readOnly: true });

const rulesetInput = z.strictObject({
  name: z.string().min(1).max(256).optional(),
  description: description.optional(),
  kind: z
    .enum(["zone", "root"], {
      error: ({ input }) => `The kind "${input}" is not supported; use zone`,
    })
    .optional(),
  phase: phaseSchema.optional(),
  rules: z.array(anyRuleSchema).max(MAX_RULES).optional().describe("Replaces every rule"),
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

function kindAt(request: Request): Ruleset["kind"] {
  return new URL(request.url).pathname.includes("/accounts/") ? "root" : "zone";
}

export function replace({ book, site, ruleset, now }: Edit, input: z.infer<typeof rulesetInput>) {
  const { phase } = ruleset;
  if (input.phase && input.phase !== phase) {
    throw new Refusal("invalid", `This ruleset's phase is ${phase}`, ["phase"]);
  }
  const inputs = input.rules?.map((rule, index) => parseRule(phase, rule, ["rules", index]));
  const rules = inputs && replaceRules(ruleset.rules, inputs, now);
  for (const [index, rule] of rules?.entries() ?? []) {
    checkRule(book, site, phase, rule, ["rules", index]);
  }
  return revise(ruleset, { ...input, rules }, now);
}

export const rulesetOperations = [
  operation({
    id: "rulesets-list",
    method: "GET",
    path: `${ZONE}/rulesets`,
    summary: "List the rulesets that the caller may read, one for each phase",
    scope: phaseScopes("read"),
    result: z.array(rulesetSummarySchema),
    handle: async (call) =>
      (await readDocument(call.env, rulebook)).rulesets
        .filter(
          ({ phase, kind }) => kind === kindAt(call.request) && mayAccess(call, phase, "read"),
        )
        .map(summarize),
  }),
  operation({
    ...writesRuleset,
    id: "rulesets-create",
    method: "POST",
    path: `${ZONE}/rulesets`,
    summary: "Create a phase's ruleset",
    description: "A phase has one ruleset. This is refused if that one has ever been written.",
    body: rulesetInput.extend({ phase: phaseSchema }),
    handle: (call) =>
      writeRuleset(call, { ruleset_phase: call.body.phase }, (edit) => {
        const { id, phase, version } = edit.ruleset;
        if (version === "0") return replace(edit, call.body);
        const message = `${phase} has the ruleset ${id} already. Update that one`;
        throw new Refusal("invalid", message, ["phase"]);
      }),
  }),
  operation({
    id: "rulesets-get",
    method: "GET",
    path: RULESET,
    summary: "Get a ruleset with its rules",
    scope: phaseScopes("read"),
    params: byId,
    result: rulesetSchema,
    handle: async (call) =>
      tagged(readableRuleset(await readDocument(call.env, rulebook), call.params, call)),
  }),
  operation({
    ...writesRuleset,
    id: "rulesets-update",
    method: "PUT",
    path: RULESET,
    summary: "Replace a ruleset's rules",
    params: byId,
    body: rulesetUpdate,
    handle: (call) => writeRuleset(call, call.params, (edit) => replace(edit, call.body)),
  }),
  operation({
    id: "rulesets-delete",
    method: "DELETE",
    path: RULESET,
    summary: "Delete a ruleset with all its versions",
    scope: phaseScopes("write"),
    params: byId,
    query: dryRunQuery,
    async handle(call) {
      await write(call, rulebook, (book) =>
        withoutRuleset(book, writableRuleset(book, call.params, call).id),
      );
      return noContent();
    },
  }),
  operation({
    id: "entry-points-get",
    method: "GET",
    path: ENTRY_POINT,
    summary: "Get a phase's entry point ruleset, with all its rules",
    scope: phaseScopes("read"),
    params: byPhase,
    result: rulesetSchema,
    handle: async (call) =>
      tagged(readableRuleset(await readDocument(call.env, rulebook), call.params, call)),
  }),
  operation({
    ...writesRuleset,
    id: "entry-points-update",
    method: "PUT",
    path: ENTRY_POINT,
    summary: "Replace a phase's entry point ruleset, and so all its rules",
    params: byPhase,
    body: rulesetUpdate,
    handle: (call) => writeRuleset(call, call.params, (edit) => replace(edit, call.body)),
  }),
];
