import { z } from "zod";
import { ruleFields } from "../phases/define.ts";
import { phaseSchema, type Rule } from "../phases/index.ts";

/** Rules in one phase. Each is evaluated on every request. */
export const MAX_RULES = 500;

/** A rule before its phase is known. `parseRule` then holds it to that phase's schema. */
export const anyRuleSchema = ruleFields
  .extend({
    action: z.string("Required"),
    action_parameters: z
      .record(z.string(), z.unknown())
      .optional()
      .describe("By phase: see POST /zones/{zone_id}/rulesets/phases/<phase>/entrypoint/rules"),
  })
  .loose();

export const rulesetSummarySchema = z.object({
  id: z.string(),
  name: z.string(),
  description: z.string(),
  kind: z.enum(["zone", "root"]),
  phase: phaseSchema,
  version: z.string(),
  last_updated: z.string(),
});

export const rulesetSchema = rulesetSummarySchema.extend({
  rules: z.array(
    anyRuleSchema.required({
      id: true,
      ref: true,
      version: true,
      last_updated: true,
      enabled: true,
    }),
  ),
});

export const positionSchema = z
  .strictObject({
    before: z.string().optional().describe('A rule\'s ID, or "" for first'),
    after: z.string().optional().describe('A rule\'s ID, or "" for last'),
    index: z.int().min(1).optional().describe("From 1"),
  })
  .refine((position) => Object.keys(position).length === 1, {
    message: "Give one of before, after and index",
  });

export type Ruleset = z.infer<typeof rulesetSummarySchema> & { rules: Rule[] };
export type Position = z.infer<typeof positionSchema>;
