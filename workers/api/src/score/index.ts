import { ATTACK_CLASSES, MAX_BODY_BYTES } from "@selvedge/attack-score";
import { z } from "zod";
import { type Feature, operation, ZONE } from "../http/index.ts";
import { scorer } from "./scorer.ts";

const MAX_INPUTS = 1000;
/** The longest value that the gateway would score. */
const MAX_INPUT_LENGTH = MAX_BODY_BYTES;
/** Bounds the CPU time of one call. */
const MAX_REQUEST_BYTES = 4 * 1024 * 1024;

const Score = z.int().min(1).max(99);

const Span = z.object({
  start: z.int().describe("In UTF-16 code units, as JavaScript counts"),
  end: z.int(),
  text: z.string(),
});

const Scored = z.object({
  score: Score.describe("The lowest of sqli, xss and rce: 1 is an attack, 99 is clean"),
  sqli: Score,
  xss: Score,
  rce: Score,
  class: z
    .enum(ATTACK_CLASSES)
    .describe("attack 1-20, likely_attack 21-50, likely_clean 51-80, clean 81-99"),
  span: Span.nullable()
    .optional()
    .describe("With `explain`: the text that drove the score, or null if the input is clean"),
});

const scoreInputs = operation({
  id: "waf-score",
  method: "POST",
  path: `${ZONE}/waf/score`,
  summary: "Score text for SQL injection, XSS and remote code execution attacks",
  description:
    "Gives each input the WAF attack score that the firewall would give it as one value of a " +
    "request, in the same order. Rules read these scores as cf.waf.score, cf.waf.score.sqli, " +
    "cf.waf.score.xss, cf.waf.score.rce and cf.waf.score.class.",
  scope: "firewall:read",
  body: z.strictObject({
    inputs: z.array(z.string().max(MAX_INPUT_LENGTH)).max(MAX_INPUTS),
    explain: z.boolean().default(false).describe("Also name the span that drove each score"),
  }),
  maxBodyBytes: MAX_REQUEST_BYTES,
  result: z.array(Scored),
  handle: ({ body: { inputs, explain } }) =>
    explain ? scorer().explain(inputs) : scorer().score(inputs),
});

export const score: Feature = { name: "Attack score", operations: [scoreInputs] };
