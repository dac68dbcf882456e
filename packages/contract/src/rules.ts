import { anyRuleSchema, phaseSchema } from "@selvedge/rules";
import { z } from "zod";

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
