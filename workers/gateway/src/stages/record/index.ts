import { declaredLength } from "@selvedge/platform/streams";
import { httpEvent } from "../../analytics/events.ts";
import { drainEvents, recordEvent } from "../../analytics/recorder.ts";
import type { Env } from "../../env.ts";
import type { Stage } from "../../visit.ts";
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

/** Stores everything recorded so far, bodies that are still under way included. For a clean stop. */
export async function flushRecords(env: Env): Promise<void> {
  // The drain below sends these, so there is no later work to keep alive.
  endTransfers({ env, ctx: { waitUntil() {} } }, Number.POSITIVE_INFINITY);
  await drainEvents(env);
}
