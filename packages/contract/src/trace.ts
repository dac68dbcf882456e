import { z } from "zod";

const headers = z.record(z.string(), z.string().nullable());

const ruleStep = z.object({
  type: z.literal("rule"),
  step_name: z.string().describe("The ID of the rule, Page Rule or setting"),
  matched: z.literal(true),
  action: z.string(),
  description: z.string().optional(),
  expression: z.string().optional(),
  action_parameters: z.unknown().optional(),
});

const phaseStep = z.object({
  type: z.literal("phase"),
  step_name: z.string(),
  name: z.string(),
  matched: z.literal(true),
  trace: z.array(ruleStep),
});

const outcome = z.object({
  answered_by: z.enum(["redirect", "firewall", "rules", "origin"]),
  status_code: z.int(),
  location: z.string().optional(),
  url: z.string().optional().describe("What the cache and the origin get, after rewrites"),
  origin: z.string().optional().describe("Its name in selvedge.toml, or default"),
  host_header: z.string().optional().describe("If a rule overrides it"),
  settings: z.record(z.string(), z.unknown()).optional().describe("Those that rules override"),
  request_headers: headers.optional().describe("Those that rules edit; null is removed"),
  response_headers: headers.optional(),
  cache_key: z.string().optional(),
  cache_ttl: z.number().optional().describe("Seconds for which `response` would be fresh"),
  uncached_because: z.string().optional(),
});

const run = z.object({
  status_code: z.int(),
  outcome,
  trace: z.array(phaseStep).describe("The phases in which rules matched, in order"),
});

export const traceSchema = run.extend({
  saved: run.optional().describe("With `unsaved`: the same request under the rules in force"),
  differences: z
    .array(z.object({ field: z.string(), saved: z.unknown(), unsaved: z.unknown() }))
    .optional()
    .describe("With `unsaved`: the fields of `outcome` that would change"),
});

export type Trace = z.infer<typeof traceSchema>;
export type TraceRun = z.infer<typeof run>;
export type TraceOutcome = z.infer<typeof outcome>;
