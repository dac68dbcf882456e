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

/** How long an event's details are kept, and of how many requests at most. */
export const DETAILS_HOURS = 72;
export const MAX_DETAILS = 100_000;

export const eventDetails = defineSetting({
  id: "firewall_event_details",
  area: "firewall",
  title: "firewall event details",
  description: `Keeps, for ${DETAILS_HOURS} hours, who sent the request of each firewall event and the text that scored. Passwords, tokens and cookies are masked.`,
  schema: z.enum(["on", "off"]),
  initial: "off",
});

export interface EventDetails {
  clientIp: string;
  excerpt: string;
}

export const challengeTtl = defineSetting({
  id: "challenge_ttl",
  area: "firewall",
  title: "challenge passage",
  description: "Seconds for which a visitor who has passed a challenge is not challenged again.",
  schema: z.int().min(60).max(31_536_000),
  initial: 1800,
});

export const DECISIONS = ["block_sender", "block_requests", "except_field"] as const;

export type Decision = (typeof DECISIONS)[number];

export const decidedSchema = z.object({
  summary: z.string().describe("What it does, in a sentence"),
  rule: z
    .looseObject({ action: z.string(), expression: z.string() })
    .describe("The firewall rule that does it"),
});

export type Decided = z.infer<typeof decidedSchema>;

export const previewSchema = z.object({
  since: z.iso.datetime(),
  requests: z.int().describe("All that were recorded in the period"),
  matched: z.int(),
  undecided: z.int().describe("May have matched: the answer depends on what was not recorded"),
  unrecorded: z.array(z.string()).describe("The fields that it reads, and that are never recorded"),
  examples: z
    .array(z.object({ method: z.string(), path: z.string(), status: z.int(), requests: z.int() }))
    .describe("The most frequent matches, with the status that they were answered with"),
});

export type Preview = z.infer<typeof previewSchema>;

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
