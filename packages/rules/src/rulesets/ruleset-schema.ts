import { z } from "zod";
import { type Rule, ruleSchema } from "./rule-schema.ts";

/** Rules in one phase. Each is evaluated on every request. */
export const MAX_RULES = 500;

export const PHASES = [
  "http_request_firewall_custom",
  "http_ratelimit",
  "http_request_cache_settings",
] as const;

export type Phase = (typeof PHASES)[number];

export const ACTIONS: Record<Phase, readonly Rule["action"][]> = {
  http_request_firewall_custom: ["block", "log", "skip"],
  http_ratelimit: ["block", "log"],
  http_request_cache_settings: ["set_cache_settings"],
};

export const phaseSchema = z.enum(PHASES, {
  error: ({ input }) =>
    `${input ? `The phase ${JSON.stringify(input)} is not supported` : "Required"}; use ${PHASES.join(", ")}`,
});

export const rulesetSummarySchema = z.object({
  id: z.string(),
  name: z.string(),
  description: z.string(),
  kind: z.literal("zone"),
  phase: phaseSchema,
  version: z.string(),
  last_updated: z.string(),
});

export const rulesetSchema = rulesetSummarySchema.extend({ rules: z.array(ruleSchema) });

export const positionSchema = z
  .strictObject({
    before: z.string().optional().describe('A rule\'s ID, or "" for first'),
    after: z.string().optional().describe('A rule\'s ID, or "" for last'),
    index: z.int().min(1).optional().describe("From 1"),
  })
  .refine((position) => Object.keys(position).length === 1, {
    message: "Give one of before, after and index",
  });

export type Ruleset = z.infer<typeof rulesetSchema>;
export type Position = z.infer<typeof positionSchema>;
