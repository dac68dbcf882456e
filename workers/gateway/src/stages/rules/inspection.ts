import { bodyText, type RequestScores } from "@selvedge/attack-score";
import type { Rule } from "@selvedge/rules";
import { Facts } from "@selvedge/rules";
import { recordFirewallEvent } from "../../analytics/events.ts";
import type { Visit } from "../../visit.ts";
import type { Plan } from "./plan.ts";
import { scoreVisit } from "./scoring.ts";

/** A visit with what the firewall has found out about it. */
export interface Inspection {
  readonly visit: Visit;
  readonly facts: Facts;
  readonly scores: RequestScores | undefined;
}

export async function inspect(visit: Visit, plan: Plan, wantsScores: boolean): Promise<Inspection> {
  const { request, url, client } = visit;
  const scores = wantsScores ? await scoreVisit(visit) : undefined;
  const body = plan.readsBody ? await bodyText(request) : undefined;
  const facts = new Facts({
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
    scores,
    body: { text: body?.text ?? "", truncated: Boolean(body?.truncated || scores?.truncated) },
  });
  return { visit, facts, scores };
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
