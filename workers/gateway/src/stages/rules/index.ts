import { attackLogThreshold } from "@selvedge/contract/firewall";
import { plainRoute, type Route } from "../../route.ts";
import type { Visit } from "../../visit.ts";
import { applyCustomRules } from "./custom-rules.ts";
import { type Inspection, inspect, recordMatch } from "./inspection.ts";
import { type Plan, planOf } from "./plan.ts";
import { applyRateLimits, countResponse } from "./rate-limits.ts";
import { refuse } from "./refusals.ts";

/** Scores the request, then runs the phases in Cloudflare's order. */
export async function rules(visit: Visit, next: (route: Route) => Promise<Response>) {
  const plan = planOf(visit.zone);
  const wantsScores = plan.readsScores || visit.zone.read(attackLogThreshold) > 0;
  const inspection = await inspect(visit, plan, wantsScores);
  visit.trace.add({ attackScore: inspection.scores?.score });

  const verdict = applyCustomRules(inspection.facts, plan.custom);
  for (const rule of verdict.matched) recordMatch(inspection, "firewallCustom", rule);
  if (verdict.blockedBy) return refuse(visit, verdict.blockedBy);

  const isLimited = plan.rateLimits.length > 0 && !verdict.skipsRateLimits;
  const limited = isLimited ? await applyRateLimits(inspection, plan.rateLimits) : [];
  if (limited instanceof Response) return limited;

  if (!verdict.skipsAttackLog) logAttack(inspection);

  const response = await next(routeOf(inspection, plan));
  if (limited.length > 0) countResponse(inspection, limited, response);
  return response;
}

/** The same for what the gateway fetches on a visitor's behalf, which no rate limit counts. */
export async function routeOfSubrequest(visit: Visit): Promise<Route | Response> {
  const plan = planOf(visit.zone);
  const inspection = await inspect(visit, plan, plan.readsScores);
  const { blockedBy } = applyCustomRules(inspection.facts, plan.custom);
  if (!blockedBy) return routeOf(inspection, plan);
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

/** Every matching cache rule applies. Where two set the same thing, the later one wins. */
function routeOf({ visit, facts }: Inspection, plan: Plan): Route {
  let route = plainRoute(visit.url, visit.request.url);
  for (const { rule, matches } of plan.cache) {
    if (!matches(facts)) continue;
    const overrides = rule.action_parameters;
    const bearsOnStorage = overrides.cache || overrides.edge_ttl || overrides.cache_key;
    route = {
      ...route,
      cache: { ...route.cache, ...overrides },
      variant: bearsOnStorage ? `${route.variant}${rule.id}/${rule.version} ` : route.variant,
    };
  }
  return route;
}
