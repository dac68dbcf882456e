import type { Policy } from "@selvedge/rate-limit";
import { compileFilter, compileValue, type Filter, type Options } from "../compile/compile.ts";
import { networkOf } from "../match/ip.ts";
import type { Facts } from "../request/facts.ts";
import { ExpressionError } from "../syntax/error.ts";
import { Refusal } from "./refusal.ts";
import type { RateLimit, Rule } from "./rule-schema.ts";
import { ACTIONS, type Phase } from "./ruleset-schema.ts";

/** One IPv6 subscriber holds a whole /64, so its addresses share a counter. */
const IPV6_CLIENT_BITS = 64;

export type FindList = NonNullable<Options["list"]>;

export interface CompiledRule {
  readonly rule: Rule;
  readonly matches: Filter["matches"];
  readonly limit?: CompiledLimit;
  /** The fields and lists that any of its expressions reads. */
  readonly fields: ReadonlySet<string>;
  readonly lists: ReadonlySet<string>;
}

export interface CompiledLimit {
  readonly settings: RateLimit;
  readonly policy: Policy;
  /** The values of the characteristics, as one string. */
  readonly identify: (facts: Facts) => string;
  /** Which requests count, if not those that the rule matches. */
  readonly counts?: Filter["matches"];
  /** Whether a request can be counted only once it is answered. */
  readonly countsResponses: boolean;
}

/** @throws {Refusal} with a path inside the rule. */
export function compileRule(rule: Rule, phase: Phase, list: FindList): CompiledRule {
  if (!ACTIONS[phase].includes(rule.action)) {
    const message = `The action "${rule.action}" is not supported in ${phase}; use ${ACTIONS[phase].join(", ")}`;
    throw new Refusal("invalid", message, ["action"]);
  }
  const settings = "ratelimit" in rule ? rule.ratelimit : undefined;
  if ((phase === "http_ratelimit") !== (settings !== undefined)) {
    const message = settings ? "A rate limit belongs in" : "Required in";
    throw new Refusal("invalid", `${message} the phase http_ratelimit`, ["ratelimit"]);
  }

  const filter = at(["expression"], () => compileFilter(rule.expression, { list }));
  const { limit, parts = [] } = settings ? compileLimit(settings, list) : {};
  return {
    rule,
    matches: filter.matches,
    limit,
    fields: new Set([filter, ...parts].flatMap((part) => [...part.fields])),
    lists: new Set([filter, ...parts].flatMap((part) => [...part.lists])),
  };
}

function compileLimit(settings: RateLimit, list: FindList) {
  const { counting_expression: source, period, mitigation_timeout = 0 } = settings;
  const counting = source
    ? at(["ratelimit", "counting_expression"], () =>
        compileFilter(source, { list, response: true }),
      )
    : undefined;
  const characteristics = settings.characteristics.map((characteristic, index) =>
    at(["ratelimit", "characteristics", index], () => compileCharacteristic(characteristic, list)),
  );
  const readsResponse = [...(counting?.fields ?? [])].some((name) => name.startsWith("http.resp"));

  const limit: CompiledLimit = {
    settings,
    policy: {
      limit: settings.requests_per_period ?? settings.score_per_period ?? 0,
      periodMs: period * 1000,
      mitigationMs: mitigation_timeout * 1000,
    },
    identify: (facts) => JSON.stringify(characteristics.map(({ evaluate }) => evaluate(facts))),
    counts: counting?.matches,
    countsResponses: Boolean(
      readsResponse || settings.requests_to_origin || settings.score_per_period,
    ),
  };
  return { limit, parts: counting ? [counting, ...characteristics] : characteristics };
}

function compileCharacteristic(source: string, list: FindList): ReturnType<typeof compileValue> {
  // Cloudflare demands this one because it counts per data centre. Counters here are global.
  if (source === "cf.colo.id") return compileValue("true");
  const value = compileValue(source, { list });
  if (source.trim() !== "ip.src") return value;
  return {
    ...value,
    evaluate(facts) {
      const ip = value.evaluate(facts);
      return typeof ip === "string" ? networkOf(ip, 32, IPV6_CLIENT_BITS) : undefined;
    },
  };
}

function at<T>(path: PropertyKey[], compile: () => T): T {
  try {
    return compile();
  } catch (error) {
    throw error instanceof ExpressionError ? new Refusal("invalid", error.message, path) : error;
  }
}
