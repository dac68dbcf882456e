import { DeadlineError, withDeadline } from "@selvedge/platform/deadline";
import { declaredLength, ignore, pipeOf } from "@selvedge/platform/streams";
import { pump } from "./pump.ts";
import type { Handler, Stage, Visit } from "./visit.ts";

/**
 * Serves a request whose body breaks off if the sender pauses too long. Whatever was reading it
 * then fails, and the answer is 408. Time spent waiting for the reader does not count.
 */
export const withIdleLimit: Stage = (visit, next) =>
  visit.request.body ? serveUpload(visit, visit.request.body, next) : next(visit);

async function serveUpload(visit: Visit, body: ReadableStream, next: Handler): Promise<Response> {
  const { request, config } = visit;
  let hasStalled = false;
  const { readable, writable } = pipeOf(declaredLength(request.headers));
  const limited = <T>(read: Promise<T>) =>
    withDeadline(read, config.body_idle_seconds * 1000).catch((error: unknown) => {
      hasStalled = error instanceof DeadlineError;
      throw error;
    });
  void pump(body, writable, ignore, limited);

  const response = await next({ ...visit, request: new Request(request, { body: readable }) });
  if (!hasStalled) return response;
  response.body?.cancel().catch(ignore);
  return new Response(
    `408 Request Timeout: no part of the body came for ${config.body_idle_seconds} s.\n`,
    {
      status: 408,
      headers: { "cache-control": "no-store" },
    },
  );
}
