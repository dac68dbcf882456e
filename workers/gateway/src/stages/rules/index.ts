import { attackLogThreshold } from "@selvedge/contract/firewall";
import { isImagePath } from "@selvedge/image-url";
import {
  applyCustomRules,
  arrive,
  decide,
  firewallRules,
  type Plan,
  rateLimits,
} from "@selvedge/rules";
import { clearanceOf } from "../../clearance.ts";
import { type Route, routeOf } from "../../route.ts";
import type { Visit } from "../../visit.ts";
import { finishResponse, foreseeing, responseFor } from "./answers.ts";
import { factsOf, type Inspection, inspect, recordMatch } from "./inspection.ts";
import { nameFolderAsAsked, withDestination } from "./other-urls.ts";
import { planOf } from "./plan.ts";
import { applyRateLimits, countResponse, type Deferred } from "./rate-limits.ts";
import { refuse } from "./refusals.ts";

/** Runs the phases in Cloudflare's order, on the way to `next` and on the way back. */
export async function rules(visit: Visit, next: (route: Route) => Promise<Response>) {
  const plan = planOf(visit.zone);
  const { answer, facts } = arrive(plan, factsOf(visit));
  if (answer) return finishResponse(visit, plan, facts, responseFor(visit, answer));

  const wantsScores = plan.readsScores || visit.zone.read(attackLogThreshold) > 0;
  const inspection = await inspect(visit, plan, facts, wantsScores);
  visit.trace.add({ attackScore: inspection.scores?.score });
  const limited = await applyFirewall(inspection, plan);
  if (limited instanceof Response) return finishResponse(visit, plan, inspection.facts, limited);

  const route = routeOrAnswer(inspection, plan);
  const response =
    route instanceof Response ? route : await next(foreseeing(route, plan, inspection.facts));
  if (!(route instanceof Response)) nameFolderAsAsked(visit, route, response);
  if (limited.length > 0) countResponse(inspection, limited, response);
  // Only what the cache has passed on is the site's. A later stage's refusal is as the firewall's.
  const isSites = response.headers.has("cf-cache-status");
  return finishResponse(visit, plan, inspection.facts, response, isSites);
}

/** The same for what the gateway fetches on a visitor's behalf, which no rate limit counts. */
export async function routeOfSubrequest(visit: Visit): Promise<Route | Response> {
  const plan = planOf(visit.zone);
  const asked = factsOf(visit);
  const { answer, facts: rewritten } = arrive(plan, asked);
  if (answer) return responseFor(visit, answer);
  // A rule that has a file resized must not catch the resizer's own request for that file.
  const facts = isImagePath(rewritten.request.url.pathname) ? asked : rewritten;

  const inspection = await inspect(visit, plan, facts, plan.readsScores);
  const { endedBy } = verdictOf(inspection, plan);
  if (!endedBy) return routeOrAnswer(inspection, plan);
  recordMatch(inspection, "firewallCustom", endedBy);
  return refuse(visit, endedBy);
}

function verdictOf({ visit, facts }: Inspection, plan: Plan) {
  return applyCustomRules(
    facts,
    plan.rulesFor(firewallRules, facts),
    (level) => !!clearanceOf(visit, level),
  );
}

/** Answers with a refusal, or with the counts to make once the response is known. */
async function applyFirewall(inspection: Inspection, plan: Plan): Promise<Response | Deferred[]> {
  const verdict = verdictOf(inspection, plan);
  for (const rule of verdict.matched) recordMatch(inspection, "firewallCustom", rule);
  if (verdict.endedBy) return refuse(inspection.visit, verdict.endedBy);

  const limits = verdict.skipsRateLimits ? [] : plan.rulesFor(rateLimits, inspection.facts);
  const limited = limits.length > 0 ? await applyRateLimits(inspection, limits) : [];
  if (!(limited instanceof Response) && !verdict.skipsAttackLog) logAttack(inspection);
  return limited;
}

function routeOrAnswer({ visit, facts }: Inspection, plan: Plan): Route | Response {
  const decision = decide(plan, facts);
  if (decision.answer) return responseFor(visit, decision.answer);
  const route = routeOf(visit.url, visit.request.url, facts.request.url, decision);
  const outcome = withDestination(visit, route);
  return "status" in outcome ? responseFor(visit, outcome) : outcome;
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
