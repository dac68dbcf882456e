import { allows, type Principal } from "@selvedge/contract/scopes";
import { ZoneSnapshot } from "@selvedge/contract/snapshot";
import { type TraceOutcome, type TraceRun, traceSchema } from "@selvedge/contract/trace";
import {
  anyRuleSchema,
  checkPageRule,
  MAX_PAGE_RULES,
  MAX_RULES,
  type PageRule,
  PHASES,
  Plan,
  phaseSchema,
  Refusal,
  type Rulebook,
  withRuleset,
} from "@selvedge/rules";
import { z } from "zod";
import { ACCOUNT, type Feature, operation } from "../http/index.ts";
import { readLists } from "../lists/indexes.ts";
import { newPageRule, wholePageRule } from "../rulesets/page-rules.ts";
import { replace } from "../rulesets/rulesets.ts";
import { authorize, type Caller, entryPointOrNew, toApiError } from "../rulesets/store.ts";
import { readZoneRules, siteOf } from "../rulesets/zone-rules.ts";
import { zoneOf } from "../zone/client.ts";
import { type Run, run } from "./run.ts";
import { sampleSchema } from "./sample.ts";

const unsavedSchema = z
  .strictObject({
    rulesets: z
      .array(
        z.strictObject({
          phase: phaseSchema,
          rules: z.array(anyRuleSchema).max(MAX_RULES),
          append: z
            .boolean()
            .optional()
            .describe("Add them to the phase's rules, not replace those"),
        }),
      )
      .max(PHASES.length)
      .default([]),
    pagerules: z.array(wholePageRule).max(MAX_PAGE_RULES).optional().describe("Replaces them all"),
  })
  .describe("Rules to try without saving them");

/** The rulebook as it would be. Each rule is checked as a save would check it. */
function withUnsaved(saved: Rulebook, unsaved: z.infer<typeof unsavedSchema>, caller: Caller) {
  const [site, now] = [siteOf(caller.config), new Date().toISOString()];
  let book = saved;
  for (const [index, { phase, rules, append }] of unsaved.rulesets.entries()) {
    // A rule that is tried can probe what its phase sees, such as lists and edited headers.
    authorize(caller, phase, "read");
    within(["rulesets", index], () => {
      const ruleset = entryPointOrNew(book, phase);
      const edit = { book, site, ruleset, now };
      const next = replace(append ? { ...edit, ruleset: { ...ruleset, rules: [] } } : edit, {
        rules,
      });
      book = withRuleset(
        book,
        append ? { ...next, rules: [...ruleset.rules, ...next.rules] } : next,
      );
    });
  }
  const pageRules = unsaved.pagerules?.map((input, index): PageRule => {
    const pageRule = { ...newPageRule(input), status: input.status ?? "active" };
    within(["pagerules", index], () => checkPageRule(site, pageRule));
    return pageRule;
  });
  return { ...book, pageRules: pageRules ?? book.pageRules };
}

function within(path: PropertyKey[], check: () => void): void {
  try {
    check();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw toApiError(new Refusal(error.kind, error.message, ["unsaved", ...path, ...error.path]));
  }
}

/** Of a phase that the caller may not read, it shows that a rule matched, and not what it holds. */
function describe({ outcome, matched }: Run, { scopes }: Principal): TraceRun {
  const groups = Map.groupBy(matched, ({ phase }) => phase);
  const trace = PHASES.flatMap((phase) => {
    const mayRead = allows(scopes, `${phase.area}:read`);
    const steps = groups.get(phase)?.map(({ rule }) => {
      const { id, action, description, expression, action_parameters } = rule;
      const step = { type: "rule", step_name: id, matched: true, action } as const;
      return mayRead ? { ...step, description, expression, action_parameters } : step;
    });
    if (!steps) return [];
    return {
      type: "phase",
      step_name: phase.name,
      name: phase.title,
      matched: true,
      trace: steps,
    } as const;
  });
  // A request header can hold a secret for the origin, and the key holds computed ones.
  const hidden =
    allows(scopes, "rules.transforms:read") || !outcome.request_headers
      ? {}
      : { request_headers: undefined, cache_key: undefined };
  return { status_code: outcome.status_code, outcome: { ...outcome, ...hidden }, trace };
}

function differences(saved: TraceOutcome, unsaved: TraceOutcome) {
  const fields = Object.keys({ ...saved, ...unsaved }) as (keyof TraceOutcome)[];
  return fields
    .filter((field) => JSON.stringify(saved[field]) !== JSON.stringify(unsaved[field]))
    .map((field) => ({ field, saved: saved[field] ?? null, unsaved: unsaved[field] ?? null }));
}

const traceRequest = operation({
  id: "request-trace",
  method: "POST",
  path: `${ACCOUNT}/request-tracer/trace`,
  summary:
    "Trace a request: test which rules match a URL, and its redirect, origin, cache key and TTL",
  description:
    "Nothing is sent. `outcome` has status_code, location, origin, cache_key and cache_ttl, and `trace` the rules. With `unsaved`, it also shows what rules would change before they are saved.",
  scope: "rules.trace:read",
  body: sampleSchema.extend({ unsaved: unsavedSchema.optional() }),
  result: traceSchema,
  async handle(call) {
    const { env, principal, body } = call;
    const [rules, changes] = await Promise.all([readZoneRules(env), zoneOf(env).changesSince(0)]);
    const zone = new ZoneSnapshot(changes);
    const lists = await readLists(env, JSON.stringify([rules.rulesets, body.unsaved]));
    const under = async (book: Rulebook) =>
      describe(await run(new Plan({ ...rules, ...book }, lists), zone, body), principal);

    const saved = await under(rules);
    if (!body.unsaved) return saved;
    const unsaved = await under(withUnsaved(rules, body.unsaved, call));
    return { ...unsaved, saved, differences: differences(saved.outcome, unsaved.outcome) };
  },
});

export const trace: Feature = { name: "Trace", operations: [traceRequest] };
