import type { Filter, FindList } from "../compile/compile.ts";
import type { PageRule } from "../page-rules/schema.ts";
import { byPriority } from "../page-rules/schema.ts";
import { translate } from "../page-rules/translate.ts";
import { cacheRules } from "../phases/cache.ts";
import { RuleCompiler } from "../phases/compiler.ts";
import type { PhaseDefinition } from "../phases/define.ts";
import { type AnyPhase, isPhase, type Phase, phaseNamed, type Rule } from "../phases/index.ts";
import { Refusal } from "../refusal.ts";
import type { Facts } from "../request/facts.ts";
import {
  type DerivedRule,
  httpsRedirects,
  type SecurityHeader,
  securityHeaders,
} from "./derived.ts";
import { parseRule } from "./edit.ts";
import type { Ruleset } from "./schema.ts";
import { Shortlist } from "./shortlist.ts";

/** A rule that is ready to run. */
export interface ReadyRule {
  readonly rule: Rule;
  readonly phase: AnyPhase;
  readonly matches: Filter["matches"];
  /** Whether what is stored for a request that it matches may be served only to such requests. */
  readonly partitionsCache?: boolean;
  /** Whether it also has work to do for a request that it does not match. */
  readonly seesEveryRequest?: boolean;
  /** The fields and lists that any of its expressions reads. */
  readonly fields: ReadonlySet<string>;
  readonly lists: ReadonlySet<string>;
}

/** The same, with what its phase's `compile` made of it. */
export type CompiledRule<P extends AnyPhase = AnyPhase> = { readonly rule: Rule<P> } & ReadyRule &
  ReturnType<P["compile"]>;

export interface CompiledPageRule {
  readonly pageRule: PageRule;
  /** Its target, in the rules language. */
  readonly expression: string;
  readonly matches: Filter["matches"];
  readonly rulesOf: Plan["rulesOf"];
}

/** All of a zone's state that comes down to rules. */
export interface ZoneRules {
  readonly rulesets: readonly Pick<Ruleset, "phase" | "rules">[];
  readonly pageRules: readonly PageRule[];
  readonly alwaysUseHttps?: boolean;
  readonly securityHeader?: SecurityHeader;
}

const BODY_FIELD = /^http\.request\.body\.(?!mime|truncated)/;
const SCORER_FIELD = /^cf\.waf\.|^http\.request\.body\.truncated/;
const INSPECTED = /^cf\.waf\.|^http\.request\.body\./;
/** The fields that are made from one header. Those of `http.request.headers` read any. */
const HEADER_OF: Record<string, string> = {
  "http.cookie": "cookie",
  "http.request.cookies": "cookie",
  "http.referer": "referer",
  "http.user_agent": "user-agent",
  "http.x_forwarded_for": "x-forwarded-for",
  "http.request.accepted_languages": "accept-language",
};

/** @throws {Refusal} with a path inside the rule. */
export function compileRule(rule: Rule, phase: AnyPhase, list: FindList): ReadyRule {
  const compiler = new RuleCompiler({ list, response: phase.readsResponse });
  const { matches } = compiler.filter(rule.expression, ["expression"]);
  const compiled = (phase as PhaseDefinition<string, unknown, object>).compile(rule, compiler);
  const late =
    phase.precedesInspection && [...compiler.fields].find((name) => INSPECTED.test(name));
  if (late)
    throw new Refusal("invalid", `${late} is not known before the firewall`, ["expression"]);
  return { rule, phase, matches, fields: compiler.fields, lists: compiler.lists, ...compiled };
}

/** Derived rules go by the ID of the setting or Page Rule that they stand for. */
function compileDerived(
  rules: readonly DerivedRule[],
  id: string,
  description: string,
  version = "1",
) {
  const identity = { id, ref: id, description, enabled: true, version, last_updated: "" };
  return rules.map(({ phase, rule }) =>
    compileRule({ ...parseRule(phase, rule), ...identity }, phaseNamed(phase), () => undefined),
  );
}

/** @throws {Refusal} */
export function compilePageRule(pageRule: PageRule) {
  const { expression, rules } = translate(pageRule);
  const { matches } = new RuleCompiler({}).filter(expression, ["targets"]);
  const name = `Page Rule ${pageRule.targets[0].constraint.value}`;
  const compiled = compileDerived(rules, pageRule.id, name, pageRule.modified_on);
  return { pageRule, expression, matches, rules: compiled, rulesOf: byPhase(compiled) };
}

function reads(rules: readonly ReadyRule[], field: RegExp): boolean {
  return rules.some(({ fields }) => [...fields].some((name) => field.test(name)));
}

function byPhase(rules: readonly ReadyRule[]) {
  const groups = Map.groupBy(rules, ({ phase }) => phase);
  const none: never[] = [];
  return <P extends AnyPhase>(phase: P) =>
    (groups.get(phase) ?? none) as unknown as readonly CompiledRule<P>[];
}

/**
 * The enabled rules of every phase, compiled.
 *
 * @example
 * const plan = new Plan(book, findList, (id, error) => console.error(id, error));
 * const matched = plan.rulesFor(cacheRules, facts).filter(({ matches }) => matches(facts));
 */
export class Plan {
  readonly rulesOf: <P extends AnyPhase>(phase: P) => readonly CompiledRule<P>[];
  /** The highest priority first. */
  readonly pageRules: readonly CompiledPageRule[];
  /** Whether any rule needs the request's body read, or scored. */
  readonly readsBody: boolean;
  readonly readsScores: boolean;
  /** Whether a cache rule reads a request header, and so has to be shown an edit to it. */
  readonly cacheReads: (header: string) => boolean;
  readonly #shortlist: Shortlist<ReadyRule | CompiledPageRule>;

  /** A rule that another release stored may not compile. It is left out, and told to `ignore`. */
  constructor(zone: ZoneRules, findList: FindList, ignore?: (id: string, error: unknown) => void) {
    const attempt = <T>(id: string, compile: () => T): T[] => {
      try {
        return [compile()];
      } catch (error) {
        ignore?.(id, error);
        return [];
      }
    };
    const compileAll = (phase: Phase, rules: readonly Rule[]) =>
      rules
        .filter(({ enabled }) => enabled)
        .flatMap((rule) => attempt(rule.id, () => compileRule(rule, phaseNamed(phase), findList)));

    const { alwaysUseHttps, securityHeader } = zone;
    const rules = [
      ...compileDerived(
        alwaysUseHttps ? httpsRedirects() : [],
        "always_use_https",
        "Always use HTTPS",
      ),
      ...compileDerived(
        securityHeader ? securityHeaders(securityHeader) : [],
        "security_header",
        "Security header",
      ),
      ...zone.rulesets.flatMap(({ phase, rules }) =>
        isPhase(phase) ? compileAll(phase, rules) : [],
      ),
    ];
    const pageRules = byPriority(zone.pageRules)
      .filter(({ status }) => status === "active")
      .flatMap((pageRule) => attempt(pageRule.id, () => compilePageRule(pageRule)));

    this.rulesOf = byPhase(rules);
    this.pageRules = pageRules;
    this.readsBody = reads(rules, BODY_FIELD);
    this.readsScores = reads(rules, SCORER_FIELD);
    const caching = [this, ...pageRules].flatMap(({ rulesOf }) => rulesOf(cacheRules));
    const named = new Set(
      caching.flatMap(({ fields }) => [...fields].map((name) => HEADER_OF[name])),
    );
    const readsAny = reads(caching, /^http\.request\.headers/);
    this.cacheReads = (header) => readsAny || named.has(header);
    this.#shortlist = new Shortlist<ReadyRule | CompiledPageRule>([
      ...rules.map((item) => ({
        item,
        group: item.phase,
        expression: item.seesEveryRequest ? "true" : item.rule.expression,
      })),
      ...pageRules.map((item) => ({ item, group: pageRules, expression: item.expression })),
    ]);
  }

  /** A phase's rules, less some whose expression cannot match this request. */
  rulesFor<P extends AnyPhase>(phase: P, facts: Facts): readonly CompiledRule<P>[] {
    return this.#shortlist.of(phase, facts) as readonly CompiledRule<P>[];
  }

  /** The one Page Rule that applies. */
  pageRuleFor(facts: Facts): CompiledPageRule | undefined {
    const candidates = this.#shortlist.of(this.pageRules, facts) as readonly CompiledPageRule[];
    return candidates.find(({ matches }) => matches(facts));
  }
}
