import { z } from "zod";
import { action, definePhase } from "./define.ts";

/** Characters in a custom block response. */
export const MAX_RESPONSE_LENGTH = 10_240;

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

export const block = action("block", { action_parameters: blockParameters.optional() });
export const log = action("log", { action_parameters: z.strictObject({}).optional() });

export const firewallRules = definePhase({
  name: "http_request_firewall_custom",
  number: 1,
  area: "firewall",
  title: "Firewall rules",
  noun: "rule",
  description:
    "Without a rule, attacks are logged and nothing is blocked. Rules run in order, until one blocks the request or skips the rest. `cf.waf.score` runs from 1, an attack, to 99.",
  actions: [block, log, action("skip", { action_parameters: skipParameters })],
  templates: [{ description: "Block attacks", expression: "cf.waf.score le 20", action: "block" }],
  compile: () => ({}),
});
