import type { Env } from "../env.ts";
import type { Stage, Visit } from "../visit.ts";
import { declaredLength, type FirewallMatch, firewallEvent, httpEvent } from "./events.ts";
import { drainEvents, recordEvent } from "./recorder.ts";
import { countedBody, endTransfers } from "./transfers.ts";

/** Records each request. Nothing here waits: the recorder sends its batches later. */
export const record: Stage = async (visit, next) => {
  const time = Date.now();
  let response: Response;
  try {
    response = await next(visit);
  } catch (error) {
    recordEvent(visit, "http", httpEvent(visit, time));
    throw error;
  }
  const event = httpEvent(visit, time, response);
  const length = visit.request.method === "HEAD" ? 0 : declaredLength(response.headers);
  // An event stream may never end, and should be seen while it runs.
  if (length !== undefined || !response.body || event.contentType === "event-stream") {
    event.bytes = response.status === 304 ? 0 : (length ?? 0);
    recordEvent(visit, "http", event);
    return response;
  }
  const { status, statusText, headers } = response;
  return new Response(countedBody(visit, event, response.body), {
    status,
    statusText,
    headers,
    encodeBody: "manual",
  });
};

/** Records that a rule, a rate limit or a hash list matched the request. */
export function recordFirewallEvent(visit: Visit, match: FirewallMatch): void {
  if (visit.notes.securityAction !== "block") visit.notes.securityAction = match.action;
  recordEvent(visit, "firewall", firewallEvent(visit, match));
}

/** Stores everything recorded so far, bodies that are still under way included. For a clean stop. */
export async function flushRecords(env: Env): Promise<void> {
  // The drain below sends these, so there is no later work to keep alive.
  endTransfers({ env, ctx: { waitUntil() {} } }, Number.POSITIVE_INFINITY);
  await drainEvents(env);
}
