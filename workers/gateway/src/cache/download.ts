import { withDeadline } from "@selvedge/platform";
import { EntryWriter } from "./entry-writer.ts";
import type { Flight } from "./flight.ts";
import type { Lookup } from "./lookup.ts";
import type { Entry } from "./store.ts";
import { ChunkReader } from "./streams.ts";

/** How long a download that nobody reads goes on for the cache's sake, as on Cloudflare. */
const UNREAD_LIMIT_MS = 30_000;
/** Longer than a stalled reader keeps its seat, so only one whose request was ended gets here. */
const BLOCKED_LIMIT_MS = 90_000;

/** Moves a body into the flight's spool and into the store. One that breaks off is not stored. */
export async function download(
  lookup: Lookup,
  flight: Flight,
  entry: Entry,
  source: ReadableStream,
): Promise<void> {
  flight.expectedSize = entry.size;
  const reader = new ChunkReader(source);
  const writer = new EntryWriter(lookup, entry);
  const ending = await pump(lookup, flight, reader, writer).catch(() => "cut off" as const);
  const isShort = flight.spool.size !== (entry.size ?? flight.spool.size);
  if (ending !== "complete" || isShort) {
    reader.cancel();
    writer.abort();
    flight.end(ending === "lost" ? ending : "cut off");
    return;
  }
  flight.spool.close("end");
  flight.progress.notify();
  if (flight.isSuperseded) writer.abort();
  await writer.commit();
}

/** Gives up once neither a visitor nor the store wants the rest. */
async function pump(lookup: Lookup, flight: Flight, reader: ChunkReader, writer: EntryWriter) {
  const { spool } = flight;
  let readAt = Date.now();
  for (;;) {
    const bytes = await withDeadline(reader.read(), lookup.readTimeoutMs);
    if (!bytes) return "complete";
    spool.write(bytes);
    flight.progress.notify();
    await writer.write(bytes);
    for (const since = Date.now(); !spool.makeRoom(); await flight.room.wait()) {
      if (Date.now() - since > BLOCKED_LIMIT_MS) return "lost";
    }
    if (spool.hasReaders) readAt = Date.now();
    else if (!writer.isOpen || Date.now() - readAt > UNREAD_LIMIT_MS) return "lost";
  }
}
