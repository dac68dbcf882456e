import { z } from "zod";
import type { RuleCompiler } from "./compiler.ts";

export const description = z.string().max(1024);

/** What every rule has, whatever its phase. */
export const ruleFields = z.strictObject({
  id: z.string().optional(),
  ref: z.string().min(1).max(128).optional().describe("Your own stable name for the rule"),
  expression: z
    .string()
    .describe(
      'Rules language, such as `http.host eq "example.com"`, `ip.src in $list` or `starts_with(http.request.uri.path, "/api/")`; `true` matches all',
    ),
  description: description.optional(),
  enabled: z.boolean().optional(),
  logging: z.strictObject({ enabled: z.boolean() }).optional(),
  // Accepted and ignored, so that a rule that was read can be sent back.
  version: z.string().optional().meta({ readOnly: true }),
  last_updated: z.string().optional().meta({ readOnly: true }),
});

/** What a rule gains when it is stored. */
export type Identity = {
  id: string;
  ref: string;
  version: string;
  last_updated: string;
  enabled: boolean;
};

/** The schema of a rule with one action. `fields` are those that go with the action. */
export function action<const Name extends string, Fields extends z.ZodRawShape>(
  name: Name,
  fields: Fields,
) {
  return ruleFields.extend({ action: z.literal(name) }).extend(fields);
}

/** Text that is either fixed or worked out for each request. `RuleCompiler.either` compiles it. */
export function either(value: z.ZodString, example: string) {
  return z
    .strictObject({
      value: value.optional(),
      expression: z.string().optional().describe(`Gives the value, such as ${example}`),
    })
    .refine((text) => (text.value === undefined) !== (text.expression === undefined), {
      message: "Give either value or expression",
    });
}

/** A parameter of Cloudflare's that has no counterpart here. */
export function unsupported(reason: string) {
  return z.never(`Not supported: ${reason}`).optional();
}

type ActionSchema = z.ZodObject<{ action: z.ZodLiteral<string> }, z.core.$loose>;

/** What `selvedge.toml` says of the site. */
export interface Site {
  /** The names of its origin pools. */
  readonly origins: readonly string[];
  /** Its host names, which may start with `*.`. None means any. */
  readonly hosts: readonly string[];
}

export interface PhaseDefinition<Name = string, Input = unknown, Compiled = unknown> {
  /** Cloudflare's name for it. */
  readonly name: Name;
  /** Gives the ID of the entry point that a new zone starts with, so it never changes. */
  readonly number: number;
  /** Whose scopes guard its rules. */
  readonly area:
    | "firewall"
    | `rules.${"cache" | "redirects" | "transforms" | "origin" | "config" | "errors"}`;
  /** "root" if Cloudflare keeps its entry point under the account, not the zone. */
  readonly kind?: "root";
  readonly title: string;
  /** One of its rules, as in "Add a redirect". */
  readonly noun: string;
  /** What its rules are for, and how several combine. */
  readonly description: string;
  /** Rules for the common cases. The first is the example in the API's description. */
  readonly templates: readonly (Input & { description: string })[];
  /** Whether it runs once there is a response, so that its rules can read `http.response.*`. */
  readonly readsResponse?: boolean;
  /** Whether its rules redirect or rewrite, and so can make a redirect loop. */
  readonly changesUrl?: boolean;
  /** Whether it runs before the body is read and the request is scored. */
  readonly precedesInspection?: boolean;
  readonly actions: readonly string[];
  readonly schema: z.ZodType<Input>;
  /** The same, for a body that carries other fields beside the rule. */
  schemaWith<Shape extends z.ZodRawShape>(fields: Shape): z.ZodType<z.infer<z.ZodObject<Shape>>>;
  /** Prepares what a rule needs besides its filter. Throws a `Refusal` if it cannot be run. */
  compile(rule: Input, compiler: RuleCompiler): Compiled;
  /** Throws a `Refusal` if a rule that is being saved does not fit the site. */
  check?(rule: Input, site: Site): void;
}

/**
 * Defines a phase for the gateway, the API and the dashboard. List it in `PHASES`.
 *
 * @example
 * export const greetings = definePhase({
 *   name: "http_greetings", number: 99, area: "rules.transforms",
 *   title: "Greetings", noun: "greeting", description: "The first matching rule greets.",
 *   actions: [action("greet", { action_parameters: either(z.string(), "http.host") })],
 *   templates: [],
 *   compile: (rule, compiler) => ({
 *     name: compiler.either(rule.action_parameters, ["action_parameters"]).evaluate,
 *   }),
 * });
 * plan.rulesFor(greetings, facts).find(({ matches }) => matches(facts))?.name(facts);
 */
export function definePhase<
  const Name extends string,
  const Actions extends readonly [ActionSchema, ...ActionSchema[]],
  Compiled extends object,
>(
  phase: Omit<
    PhaseDefinition<Name, NoInfer<z.infer<Actions[number]>>, Compiled>,
    "actions" | "schema" | "schemaWith"
  > & { actions: Actions },
): PhaseDefinition<Name, z.infer<Actions[number]>, Compiled> {
  const actions = phase.actions.map(({ shape }) => shape.action.value);
  const error = ({ code, input }: z.core.$ZodRawIssue) => {
    if (code !== "invalid_union") return undefined;
    const given = (input as { action?: unknown }).action;
    const problem = given
      ? `The action ${JSON.stringify(given)} is not supported in ${phase.name}`
      : "Required";
    return `${problem}; use ${actions.join(", ")}`;
  };
  const schemaWith = (fields: z.ZodRawShape) => {
    const options = phase.actions.map((each) => each.extend(fields)) as [ActionSchema];
    return z.discriminatedUnion("action", options, { error }) as never;
  };
  return { ...phase, actions, schema: schemaWith({}), schemaWith };
}
