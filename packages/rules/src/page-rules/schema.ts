import { z } from "zod";
import { actionSchema } from "./actions.ts";

/** Page Rules in a zone. Each target is tried on every request. */
export const MAX_PAGE_RULES = 500;

const target = z.strictObject({
  target: z.literal("url").default("url"),
  constraint: z.strictObject({
    operator: z.literal("matches", {
      error: ({ input }) => `The operator ${JSON.stringify(input)} is not supported; use matches`,
    }),
    value: z
      .string()
      .trim()
      .min(1)
      .max(1000)
      .refine((pattern) => !pattern.startsWith("/"), "Begin with a host, or with * for any host")
      .describe("Such as *example.com/images/*. With no scheme or port, it matches any"),
  }),
});

const actions = z
  .array(actionSchema)
  .min(1)
  .refine((all) => new Set(all.map(({ id }) => id)).size === all.length, "An action is given twice")
  .refine(
    (all) =>
      all.length < 2 || !all.some(({ id }) => /^(?:forwarding_url|always_use_https)$/.test(id)),
    "forwarding_url and always_use_https each stand alone",
  );

export const pageRuleSchema = z.strictObject({
  id: z.string().meta({ readOnly: true }),
  targets: z.tuple([target], "Give one target"),
  actions,
  priority: z.int().describe("Of the rules that match, only the highest applies"),
  status: z.enum(["active", "disabled"]),
  created_on: z.string().meta({ readOnly: true }),
  modified_on: z.string().meta({ readOnly: true }),
});

export type PageRule = z.infer<typeof pageRuleSchema>;

/** The highest priority first, and of two with the same, the older. */
export function byPriority(pageRules: readonly PageRule[]): PageRule[] {
  return pageRules.toSorted((a, b) => b.priority - a.priority);
}
