import { bodyText, type RequestScores } from "@selvedge/attack-score";
import { impersonalHeaders } from "@selvedge/contract/cache";
import { exceptedFields, Facts, firewallRules, type Plan, type Rule } from "@selvedge/rules";
import { recordFirewallEvent } from "../../analytics/events.ts";
import type { Visit } from "../../visit.ts";
import { excerptOf, scoreVisit } from "./scoring.ts";

/** A visit with what the firewall has found out about it. */
export interface Inspection {
  readonly visit: Visit;
  readonly facts: Facts;
  readonly scores: RequestScores | undefined;
}

export function factsOf({ request, url, client, zone }: Visit): Facts {
  return new Facts({
    method: request.method,
    url,
    headers: request.headers,
    impersonalHeaders: zone.read(impersonalHeaders),
    ip: client.ip,
    time: Date.now(),
    rayId: client.requestId,
    httpVersion: (request.cf?.httpProtocol as string | undefined) ?? "HTTP/1.1",
    country: client.geo.country,
    continent: client.geo.continent,
    region: client.geo.region,
    city: client.geo.city,
    asn: client.geo.asn,
  });
}

/** Adds the score and the body to the facts. The score is of the request as it was sent. */
export async function inspect(
  visit: Visit,
  plan: Plan,
  known: Facts,
  wantsScores: boolean,
): Promise<Inspection> {
  const body = plan.readsBody ? await bodyText(visit.request) : undefined;
  const unscored = body ? known.with({ body }) : known;
  const scores = wantsScores
    ? await scoreVisit(visit, exceptedFields(unscored, plan.rulesFor(firewallRules, unscored)))
    : undefined;
  if (!plan.readsScores) return { visit, facts: unscored, scores };
  const seen = { text: body?.text ?? "", truncated: Boolean(body?.truncated || scores?.truncated) };
  return { visit, facts: unscored.with({ scores, body: seen }), scores };
}

export function recordMatch(
  { visit, facts, scores }: Inspection,
  source: "firewallCustom" | "ratelimit" | "firewallManaged",
  rule: Pick<Rule, "id" | "action" | "description" | "logging">,
): void {
  if (rule.logging?.enabled === false) return;
  const match = {
    action: rule.action,
    source,
    ruleId: rule.id,
    description: rule.description,
    // As rewritten, so that a rule made from the event matches what this one did.
    path: facts.request.url.pathname,
    attackScore: scores?.score,
    attackClass: scores?.class,
    attackSource: scores?.source,
    sqliScore: scores?.sqli,
    xssScore: scores?.xss,
    rceScore: scores?.rce,
  };
  recordFirewallEvent(visit, match, () => excerptOf(scores));
}
