import { NEW_RULEBOOK, type Rulebook, upgradeRulebook } from "@selvedge/rules";
import { z } from "zod";
import { defineDocument, defineSetting } from "./documents.ts";

export const rulebook = defineDocument<Rulebook>({
  name: "firewall/rulebook",
  version: 2,
  initial: NEW_RULEBOOK,
  upgrade: upgradeRulebook,
});

export const attackLogThreshold = defineSetting({
  id: "attack_log_threshold",
  area: "firewall",
  title: "attack log threshold",
  description:
    "A request that scores this or less, and is not blocked, is recorded as a firewall event. 0 turns that off, and scoring with it unless a rule reads the score.",
  schema: z.int().min(0).max(99),
  initial: 20,
});

export const expressionTestSchema = z.object({
  error: z
    .object({
      message: z.string(),
      reason: z.string(),
      line: z.int(),
      column: z.int(),
      span: z.object({ start: z.int(), end: z.int() }),
    })
    .nullable(),
  matches: z.boolean().nullable().describe("Null if the expression is not valid"),
  score: z.int().describe("The sample's attack score"),
  fields: z.record(z.string(), z.unknown()).describe("The value of each field that it reads"),
});

export type ExpressionTest = z.infer<typeof expressionTestSchema>;

export const languageSchema = z.object({
  fields: z.array(z.object({ name: z.string(), type: z.string() })),
  functions: z.array(z.string()),
});

export type Language = z.infer<typeof languageSchema>;
