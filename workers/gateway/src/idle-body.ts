import { DeadlineError, withDeadline } from "@selvedge/platform/deadline";
import { ChunkReader, declaredLength, ignore, pipeOf } from "@selvedge/platform/streams";
import type { Handler, Stage, Visit } from "./visit.ts";

/** A client that is still sending sees a reset instead of a refusal, so the rest is read first. */
const LINGER_MS = 2_000;

/**
 * Serves a request whose body breaks off if the sender pauses too long. Whatever was reading it
 * then fails, and the answer is 408. Time spent waiting for the reader does not count.
 */
export const withIdleLimit: Stage = (visit, next) =>
  visit.request.body ? serveUpload(visit, visit.request.body, next) : next(visit);

async function serveUpload(visit: Visit, body: ReadableStream, next: Handler): Promise<Response> {
  const { request, config } = visit;
  const { readable, writable } = pipeOf(declaredLength(request.headers));
  const [reader, writer] = [new ChunkReader(body), writable.getWriter()];
  let hasStalled = false;
  let isWanted = true;
  let giveUpWrite = ignore;

  async function pump(): Promise<void> {
    const read = () => withDeadline(reader.read(), config.body_idle_seconds * 1000);
    for (let bytes = await read(); bytes; bytes = await read()) {
      isWanted &&= await new Promise<boolean>((resolve) => {
        giveUpWrite = () => resolve(false);
        writer.write(bytes).then(() => resolve(true), giveUpWrite);
      });
    }
    if (isWanted) writer.close().catch(ignore);
  }
  const ended = pump().catch((error: unknown) => {
    hasStalled = error instanceof DeadlineError;
    writer.abort(error).catch(ignore);
    reader.cancel();
  });

  const response = await next({ ...visit, request: new Request(request, { body: readable }) });
  // An upload that the origin has answered is seen to its end there.
  if (response.status >= 300 && visit.trace.seen.originStatus === undefined) {
    isWanted = false;
    giveUpWrite();
    await withDeadline(ended, LINGER_MS).catch(ignore);
  }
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
