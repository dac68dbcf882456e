import { z } from "zod";
import { Refusal } from "../refusal.ts";
import { action, definePhase } from "./define.ts";

/** Characters in a custom block response. */
export const MAX_RESPONSE_LENGTH = 10_240;
/** Fields in one exception; each is compared with every value of a matching request. */
export const MAX_EXCEPTED_FIELDS = 50;

/** From the least to the most demanding. To pass one is to pass those before it. */
export const CHALLENGES = ["js_challenge", "managed_challenge", "challenge"] as const;

/** 1 to 3 for a challenge, and 0 for any other action. */
export function challengeLevel(action: string): number {
  return (CHALLENGES as readonly string[]).indexOf(action) + 1;
}

const blockParameters = z.strictObject({
  response: z
    .strictObject({
      status_code: z.int().min(400).max(499),
      content: z.string().max(MAX_RESPONSE_LENGTH),
      content_type: z.enum(["text/plain", "text/html", "text/xml", "application/json"]),
    })
    .optional(),
});

const scoredField = z
  .string()
  .regex(
    /^(?:path|body|header:[a-z-]*\*?|(?:query|cookie|form|json|multipart)(?::[\w.[\]-]{0,64}\*?)?)$/,
    "Name it as an event's attackSource does, such as form:content, json:body or header:referer",
  );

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
    score_fields: z
      .array(scoredField)
      .max(MAX_EXCEPTED_FIELDS)
      .optional()
      .describe(
        "An exception: leave these fields out of the attack score, such as form:content or form:meta*. The rest of the request is still scored",
      ),
  })
  .refine((skip) => Object.values(skip).some((what) => what?.length), {
    message: "Name what to skip: ruleset, phases, products or score_fields",
  });

const noParameters = { action_parameters: z.strictObject({}).optional() };

export const block = action("block", { action_parameters: blockParameters.optional() });
export const log = action("log", noParameters);
export const managedChallenge = action("managed_challenge", noParameters);
export const jsChallenge = action("js_challenge", noParameters);
export const challenge = action("challenge", noParameters);

export const firewallRules = definePhase({
  name: "http_request_firewall_custom",
  number: 1,
  area: "firewall",
  title: "Firewall rules",
  noun: "rule",
  description:
    "Without a rule, attacks are logged and nothing is blocked. Rules run in order, until one blocks or challenges the request, or skips the rest. `cf.waf.score` runs from 1, an attack, to 99.",
  actions: [
    block,
    managedChallenge,
    jsChallenge,
    challenge,
    log,
    action("skip", { action_parameters: skipParameters }),
  ],
  templates: [
    { description: "Block attacks", expression: "cf.waf.score le 20", action: "block" },
    {
      description: "Keep bots from the sign-in page",
      expression: 'http.request.uri.path eq "/login"',
      action: "managed_challenge",
    },
    {
      description: "Let authors post code",
      expression: 'starts_with(http.request.uri.path, "/admin/")',
      action: "skip",
      action_parameters: { score_fields: ["form:content", "json:content"] },
      logging: { enabled: false },
    },
  ],
  compile(rule, compiler) {
    const excepts = (rule.action === "skip" && rule.action_parameters.score_fields) || [];
    if (excepts.length > 0 && [...compiler.fields].some((name) => name.startsWith("cf.waf."))) {
      const reason =
        "An exception applies before the request is scored, so it cannot read the score";
      throw new Refusal("invalid", reason, ["expression"]);
    }
    return { excepts };
  },
});
