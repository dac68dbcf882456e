import { recordFirewallEvent } from "../../analytics/events.ts";
import type { Visit } from "../../visit.ts";
import { type Check, examine, type Finding, refusesUnchecked, type Subject } from "./examine.ts";

/** Checks a body and records what it finds. Gives the response that replaces the site's, if any. */
export async function judge(
  visit: Visit,
  check: Check,
  subject: Subject | Promise<Subject>,
): Promise<Response | undefined> {
  const finding = await examine(visit, check, subject);
  return finding && act(visit, check, finding);
}

/** The same for a copy of a body. In log mode there is never a refusal, so nobody waits. */
export const judgeCopy: typeof judge = async (visit, check, copy) => {
  const outcome = judge(visit, check, copy);
  if (check.mode === "block") return outcome;
  visit.ctx.waitUntil(outcome);
};

function act(visit: Visit, check: Check, finding: Finding): Response | undefined {
  const match = "match" in finding ? finding.match : undefined;
  const blocks = match ? check.mode === "block" : refusesUnchecked(check);
  recordFirewallEvent(visit, {
    action: blocks ? "block" : "log",
    source: "hashList",
    ruleId: check.list,
    description: describe(finding),
    matchDirection: check.direction,
    matchLabel: match?.label ?? undefined,
    matchDistance: match?.distance,
  });
  if (!blocks) return undefined;
  return match
    ? refusal(visit, 403, "This site does not accept or serve this image.")
    : refusal(visit, 503, "This site could not check the image.");
}

function describe(finding: Finding): string {
  if ("failure" in finding) return `Not checked: ${finding.failure}`;
  const { edits } = finding.match;
  return edits ? `Known image, edited: ${edits.join(", ")}` : "Known image";
}

/** Names neither the list nor the label, but gives the ID by which the owner finds the event. */
function refusal({ client: { requestId } }: Visit, status: number, reason: string): Response {
  return new Response(`${reason}\nRequest ID: ${requestId}\n`, {
    status,
    headers: { "cache-control": "private, no-store", "x-request-id": requestId },
  });
}
