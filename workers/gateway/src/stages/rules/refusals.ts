import { challengeLevel, type Rule } from "@selvedge/rules";
import { challenge } from "../../clearance.ts";
import type { Visit } from "../../visit.ts";

/** Says nothing of which rule matched, but gives the ID by which the owner can find the event. */
export function refuse(visit: Visit, rule: Rule, retryAfterSeconds?: number): Response {
  if (challengeLevel(rule.action) > 0) return challenge(visit, rule.action);
  const { requestId } = visit.client;
  const headers = new Headers({
    "cache-control": "private, no-store",
    "x-content-type-options": "nosniff",
    "x-request-id": requestId,
  });
  if (retryAfterSeconds) headers.set("retry-after", String(retryAfterSeconds));

  const custom = rule.action === "block" ? rule.action_parameters?.response : undefined;
  headers.set("content-type", `${custom?.content_type ?? "text/plain"}; charset=utf-8`);
  if (custom) return new Response(custom.content, { status: custom.status_code, headers });

  const [status, reason] = retryAfterSeconds
    ? [429, `Too many requests. Try again in ${retryAfterSeconds} s.`]
    : [403, "This site's firewall blocked the request."];
  const help = `If this is a mistake, give the site's owner this request ID: ${requestId}`;
  return new Response(`${reason}\n${help}\n`, { status, headers });
}
