import { attackLogThreshold } from "@selvedge/contract/firewall";
import type { CacheOverrides } from "@selvedge/http-cache";
import type { CompiledRule } from "@selvedge/rules";
import type { Stage, Visit } from "../visit.ts";
import { applyCustomRules } from "./custom-rules.ts";
import { type Inspection, inspect, recordMatch } from "./inspection.ts";
import { planOf } from "./plan.ts";
import { applyRateLimits, countResponse } from "./rate-limits.ts";
import { refuse } from "./refusals.ts";

declare module "../visit.ts" {
  interface Notes {
    /** The overall attack score, from 1 to 99. */
    attackScore?: number;
  }
}

/** Scores the request, then runs the phases in Cloudflare's order. */
export const firewall: Stage = async (visit, next) => {
  const plan = planOf(visit.zone);
  const inspection = await inspect(visit, plan);
  visit.notes.attackScore = inspection.scores?.score;

  const verdict = applyCustomRules(inspection.facts, plan.custom);
  for (const rule of verdict.matched) recordMatch(inspection, "firewallCustom", rule);
  if (verdict.blockedBy) return refuse(visit, verdict.blockedBy);

  const isLimited = plan.rateLimits.length > 0 && !verdict.skipsRateLimits;
  const limited = isLimited ? await applyRateLimits(inspection, plan.rateLimits) : [];
  if (limited instanceof Response) return limited;

  if (!verdict.skipsAttackLog) logAttack(inspection);
  visit.notes.cacheOverrides = cacheOverridesOf(inspection, plan.cache);

  const response = await next(visit);
  if (limited.length > 0) countResponse(inspection, limited, response);
  return response;
};

/**
 * The refusal that this visitor would get for a GET of another URL. A later stage asks before it
 * fetches on their behalf, or a blocked file could be had as the source of a resized image.
 */
export async function refusalFor(visit: Visit, url: URL): Promise<Response | undefined> {
  const plan = planOf(visit.zone);
  if (plan.custom.length === 0) return undefined;
  const { headers, cf } = visit.request;
  const inspection = await inspect(
    { ...visit, url, request: new Request(url, { headers, cf }) },
    plan,
  );
  const { blockedBy } = applyCustomRules(inspection.facts, plan.custom);
  if (!blockedBy) return undefined;
  recordMatch(inspection, "firewallCustom", blockedBy);
  return refuse(visit, blockedBy);
}

/** What a new install does with an attack: it shows it, and lets the owner decide. */
function logAttack(inspection: Inspection): void {
  const { visit, scores } = inspection;
  if (!scores || scores.score > visit.zone.read(attackLogThreshold)) return;
  const rule = {
    id: attackLogThreshold.id,
    action: "log",
    description: "Low attack score",
  } as const;
  recordMatch(inspection, "firewallManaged", rule);
}

/** Every matching rule applies. Where two set the same thing, the later one wins. */
function cacheOverridesOf({ facts }: Inspection, rules: readonly CompiledRule[]) {
  let overrides: CacheOverrides | undefined;
  for (const { rule, matches } of rules) {
    if (rule.action === "set_cache_settings" && matches(facts)) {
      overrides = { ...overrides, ...rule.action_parameters };
    }
  }
  return overrides;
}
