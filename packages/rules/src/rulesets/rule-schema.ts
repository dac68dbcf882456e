import { cacheOverridesSchema } from "@selvedge/http-cache";
import { z } from "zod";

/** Seconds in a rate limit's period or mitigation. Bounds how long its counters are stored. */
export const MAX_RATE_SECONDS = 86_400;
/** Characteristics of one rate limit; each is read on every matching request. */
export const MAX_CHARACTERISTICS = 8;
/** Characters in a custom block response. */
export const MAX_RESPONSE_LENGTH = 10_240;

export const description = z.string().max(1024);

const expression = z
  .string()
  .describe(
    'Rules language, such as `cf.waf.score le 20` (1 is an attack, 99 clean), `ip.src in $list` or `starts_with(http.request.uri.path, "/api/")`; `true` matches all',
  );

const rateLimit = z
  .strictObject({
    characteristics: z
      .array(z.string())
      .min(1)
      .max(MAX_CHARACTERISTICS)
      .describe('What shares a counter, such as ["ip.src"]'),
    period: z.int().min(1).max(MAX_RATE_SECONDS).describe("Seconds"),
    requests_per_period: z.int().min(1).optional(),
    mitigation_timeout: z
      .int()
      .min(0)
      .max(MAX_RATE_SECONDS)
      .optional()
      .describe("Seconds to keep acting once the limit is passed; 0 acts on the excess only"),
    counting_expression: z
      .string()
      .optional()
      .describe("What counts, if not `expression`; may read http.response.*"),
    requests_to_origin: z.boolean().optional().describe("Leave cache hits uncounted"),
    score_per_period: z.int().min(1).optional(),
    score_response_header_name: z
      .string()
      .regex(/^[\w-]{1,128}$/, "Not a header name")
      .optional(),
  })
  .refine((limit) => !limit.requests_per_period !== !limit.score_per_period, {
    path: ["requests_per_period"],
    message: "Give either requests_per_period or score_per_period",
  })
  .refine((limit) => !limit.score_per_period === !limit.score_response_header_name, {
    path: ["score_response_header_name"],
    message: "score_per_period and score_response_header_name go together",
  })
  .describe("Required in the phase http_ratelimit, and refused elsewhere");

const blockParameters = z.strictObject({
  response: z
    .strictObject({
      status_code: z.int().min(400).max(499),
      content: z.string().max(MAX_RESPONSE_LENGTH),
      content_type: z.enum(["text/plain", "text/html", "text/xml", "application/json"]),
    })
    .optional(),
});

/** Cloudflare's names are all accepted, so that its rules carry over; some have nothing to skip. */
const skipParameters = z
  .strictObject({
    ruleset: z.literal("current").optional().describe("Skip the remaining custom rules"),
    phase: z.literal("current").optional(),
    phases: z
      .array(z.enum(["http_ratelimit", "http_request_firewall_managed", "http_request_sbfm"]))
      .optional(),
    products: z
      .array(z.enum(["rateLimit", "waf", "bic", "hot", "securityLevel", "uaBlock", "zoneLockdown"]))
      .optional(),
  })
  .refine((skip) => skip.ruleset || skip.phase || skip.phases?.length || skip.products?.length, {
    message: "Name what to skip: ruleset, phases or products",
  });

const common = z.strictObject({
  id: z.string().optional(),
  ref: z.string().min(1).max(128).optional().describe("Your own stable name for the rule"),
  expression,
  description: description.optional(),
  enabled: z.boolean().optional(),
  logging: z.strictObject({ enabled: z.boolean() }).optional(),
  // Accepted and ignored, so that a rule that was read can be sent back.
  version: z.string().optional().meta({ readOnly: true }),
  last_updated: z.string().optional().meta({ readOnly: true }),
});

/** The four kinds of rule, each with the `extra` fields. */
export function ruleSchemaWith<Extra extends z.ZodRawShape>(extra: Extra) {
  return z.discriminatedUnion(
    "action",
    [
      common.extend({
        action: z.literal("block"),
        action_parameters: blockParameters.optional(),
        ratelimit: rateLimit.optional(),
        ...extra,
      }),
      common.extend({
        action: z.literal("log"),
        action_parameters: z.strictObject({}).optional(),
        ratelimit: rateLimit.optional(),
        ...extra,
      }),
      common.extend({ action: z.literal("skip"), action_parameters: skipParameters, ...extra }),
      common.extend({
        action: z.literal("set_cache_settings"),
        action_parameters: cacheOverridesSchema,
        ...extra,
      }),
    ],
    {
      error({ code, input }) {
        if (code !== "invalid_union") return undefined;
        const { action } = input as { action?: unknown };
        const problem = action
          ? `The action ${JSON.stringify(action)} is not supported`
          : "Required";
        return `${problem}; use block, log, skip or set_cache_settings`;
      },
    },
  );
}

export const ruleInputSchema = ruleSchemaWith({});

export const ruleSchema = ruleSchemaWith({
  id: z.string(),
  ref: z.string(),
  version: z.string(),
  last_updated: z.string(),
  enabled: z.boolean(),
});

export type RuleInput = z.infer<typeof ruleInputSchema>;
export type Rule = z.infer<typeof ruleSchema>;
export type RateLimit = z.infer<typeof rateLimit>;
