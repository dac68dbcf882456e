import {
  type CompiledLimit,
  type CompiledRule,
  challengeLevel,
  type Rule,
  type rateLimits,
} from "@selvedge/rules";
import { clearanceOf } from "../../clearance.ts";
import { digest } from "./counter-sync.ts";
import { type Inspection, recordMatch } from "./inspection.ts";
import { refuse } from "./refusals.ts";
import { charge } from "./shared-counters.ts";

/** Longer values are kept as a digest, so that a client cannot fill memory with its headers. */
const MAX_PLAIN_KEY_LENGTH = 128;
/** The highest cost that an origin can give one response, as on Cloudflare. */
const MAX_RESPONSE_SCORE = 1_000_000;

/** A count that waits for the response. */
export interface Deferred {
  readonly key: string;
  readonly limit: CompiledLimit;
}

/** Answers with a refusal, or with the counts to make once the response is known. */
export async function applyRateLimits(
  inspection: Inspection,
  rules: readonly CompiledRule<typeof rateLimits>[],
): Promise<Response | Deferred[]> {
  const { visit, facts } = inspection;
  const deferred: Deferred[] = [];
  for (const { rule, matches, limit } of rules) {
    const applies = matches(facts);
    if (!applies && !limit.counts) continue;
    const countsNow = !limit.countsResponses && (limit.counts?.(facts) ?? true);
    if (!applies && !countsNow && !limit.countsResponses) continue;

    // Each challenge that a client passes earns it a counter of its own, and so one more allowance.
    const level = challengeLevel(rule.action);
    const identity = limit.identify(facts) + ((level > 0 && clearanceOf(visit, level)?.id) || "");
    const isLong = identity.length > MAX_PLAIN_KEY_LENGTH;
    const key = counterKey(rule, isLong ? await digest(identity) : identity);
    const one = { key, policy: limit.policy, cost: Number(countsNow), mayRefuse: applies };
    const decision = applies || countsNow ? await charge(visit, one) : undefined;
    if (decision?.allowed === false) {
      recordMatch(inspection, "ratelimit", rule);
      if (rule.action !== "log") return refuse(visit, rule, decision.retryAfterSeconds);
      continue;
    }
    if (limit.countsResponses) deferred.push({ key, limit });
  }
  return deferred;
}

export function countResponse(
  { visit, facts }: Inspection,
  deferred: readonly Deferred[],
  response: Response,
): void {
  facts.response = response;
  const askedOrigin = visit.trace.seen.originMs !== undefined;
  for (const { key, limit } of deferred) {
    const { requests_to_origin, score_response_header_name: header } = limit.settings;
    if ((requests_to_origin && !askedOrigin) || limit.counts?.(facts) === false) continue;
    const cost = header ? Number(response.headers.get(header)) : 1;
    if (Number.isInteger(cost) && cost >= 1 && cost <= MAX_RESPONSE_SCORE) {
      void charge(visit, { key, policy: limit.policy, cost, mayRefuse: false });
    }
  }
}

/** With the version in the key, editing a rule releases every client that it holds. */
function counterKey({ id, version }: Rule, identity: string): string {
  return `${id}/${version}/${identity}`;
}
