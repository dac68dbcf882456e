import { bodyText, type RequestScores } from "@selvedge/attack-score";
import { Facts, type Plan, type Rule } from "@selvedge/rules";
import { recordFirewallEvent } from "../../analytics/events.ts";
import type { Visit } from "../../visit.ts";
import { scoreVisit } from "./scoring.ts";

/** A visit with what the firewall has found out about it. */
export interface Inspection {
  readonly visit: Visit;
  readonly facts: Facts;
  readonly scores: RequestScores | undefined;
}

export function factsOf({ request, url, client }: Visit): Facts {
  return new Facts({
    method: request.method,
    url,
    headers: request.headers,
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
  const scores = wantsScores ? await scoreVisit(visit) : undefined;
  if (!plan.readsBody && !plan.readsScores) return { visit, facts: known, scores };
  const read = plan.readsBody ? await bodyText(visit.request) : undefined;
  const body = { text: read?.text ?? "", truncated: Boolean(read?.truncated || scores?.truncated) };
  return { visit, facts: new Facts({ ...known.request, scores, body }), scores };
}

export function recordMatch(
  { visit, scores }: Inspection,
  source: "firewallCustom" | "ratelimit" | "firewallManaged",
  rule: Pick<Rule, "id" | "action" | "description" | "logging">,
): void {
  if (rule.logging?.enabled === false) return;
  recordFirewallEvent(visit, {
    action: rule.action,
    source,
    ruleId: rule.id,
    description: rule.description,
    attackScore: scores?.score,
    attackClass: scores?.class,
    attackSource: scores?.source,
    sqliScore: scores?.sqli,
    xssScore: scores?.xss,
    rceScore: scores?.rce,
  });
}
