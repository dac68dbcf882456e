import type { AnalyticsEvent } from "@selvedge/analytics";
import { recordEvent, type Scope } from "../../analytics/recorder.ts";
import type { Visit } from "../../visit.ts";

const CHUNK_BYTES = 64 * 1024;
/** The runtime drops an abandoned request's work with no notice, so a silent one is presumed over. */
const MAX_SILENCE_MS = 5 * 60_000;
const SWEEP_INTERVAL_MS = 60_000;

/** Events whose bodies are still being counted, each with the time of its last bytes. */
const underWay = new Map<AnalyticsEvent<"http">, number>();
let nextSweep = 0;

/** Records, with their bytes so far, the transfers that have been silent since a time. */
export function endTransfers(scope: Scope, silentSince: number): void {
  for (const [event, lastActive] of underWay) {
    if (lastActive > silentSince) continue;
    underWay.delete(event);
    recordEvent(scope, "http", event);
  }
}

// A BYOB reader moves bytes ten times as fast as a JavaScript TransformStream.
async function pump(
  source: ReadableStream,
  sink: WritableStream,
  onBytes: (count: number) => void,
): Promise<void> {
  const reader = source.getReader({ mode: "byob" });
  const writer = sink.getWriter();
  try {
    let buffer = new ArrayBuffer(CHUNK_BYTES);
    for (;;) {
      const { done, value } = await reader.read(new Uint8Array(buffer));
      if (done) return await writer.close();
      await writer.write(value);
      onBytes(value.byteLength);
      buffer = value.buffer;
    }
  } catch (error) {
    // Either end failed. The visitor must not take a cut body for a whole one.
    await Promise.allSettled([writer.abort(error), reader.cancel(error)]);
  }
}

/** Passes on a body of unknown length, and records the event with its size once it ends. */
export function countedBody(
  visit: Visit,
  event: AnalyticsEvent<"http">,
  body: ReadableStream,
): ReadableStream {
  const now = Date.now();
  if (now >= nextSweep) {
    nextSweep = now + SWEEP_INTERVAL_MS;
    endTransfers(visit, now - MAX_SILENCE_MS);
  }
  underWay.set(event, now);
  const { readable, writable } = new IdentityTransformStream();
  const pumping = pump(body, writable, (count) => {
    if (!underWay.has(event)) return;
    event.bytes = (event.bytes ?? 0) + count;
    underWay.set(event, Date.now());
  });
  visit.trace.add({ sentBytes: pumping.then(() => event.bytes ?? 0) });
  visit.ctx.waitUntil(
    pumping.finally(() => {
      if (underWay.delete(event)) recordEvent(visit, "http", event);
    }),
  );
  return readable;
}
