import { anyRuleSchema, phaseSchema, type RuleInput, securityHeaderSchema } from "@selvedge/rules";
import { z } from "zod";
import { defineSetting } from "./documents.ts";

export const alwaysUseHttps = defineSetting({
  id: "always_use_https",
  area: "zone",
  title: "always use HTTPS",
  description: "Redirects every plain http request for the site to https, before any rule.",
  schema: z.enum(["on", "off"]),
  initial: "off",
});

export const securityHeader = defineSetting({
  id: "security_header",
  area: "zone",
  title: "HSTS security header",
  description:
    "Sends Strict-Transport-Security over HTTPS, so that browsers refuse plain http for max_age seconds.",
  schema: securityHeaderSchema,
  initial: {
    strict_transport_security: {
      enabled: false,
      max_age: 0,
      include_subdomains: false,
      preload: false,
      nosniff: false,
    },
  },
});

/** A phase's definition, as the API shows it. */
export const phaseDescriptionSchema = z.object({
  name: phaseSchema,
  area: z.string().describe("Its scopes are <area>:read and <area>:write"),
  title: z.string(),
  noun: z.string(),
  description: z.string(),
  actions: z.array(z.string()),
  templates: z.array(anyRuleSchema),
});

export type PhaseDescription = Omit<
  z.infer<typeof phaseDescriptionSchema>,
  "actions" | "templates"
> & {
  actions: RuleInput["action"][];
  templates: RuleInput[];
};
