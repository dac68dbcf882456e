import { withDeadline } from "@selvedge/platform/deadline";
import { ChunkReader } from "@selvedge/platform/streams";
import type { Entry } from "./entries.ts";
import { EntryWriter } from "./entry-writer.ts";
import type { Fill } from "./fill.ts";
import type { Transaction } from "./transaction.ts";

/** How long a download that nobody reads goes on for the cache's sake, as on Cloudflare. */
export const UNREAD_LIMIT_MS = 30_000;
/** Longer than a stalled reader keeps its place, so only one whose request was ended gets here. */
const BLOCKED_LIMIT_MS = 90_000;

/** Moves a body into the fill's spool and into the store. One that breaks off is not stored. */
export async function download(
  transaction: Transaction,
  fill: Fill,
  entry: Entry,
  source: ReadableStream,
): Promise<void> {
  fill.expectedSize = entry.size;
  const reader = new ChunkReader(source);
  const writer = new EntryWriter(transaction.entries, entry);
  const ending = await pump(transaction, fill, reader, writer).catch(() => "cut off" as const);
  const isShort = fill.spool.size !== (entry.size ?? fill.spool.size);
  if (ending !== "complete" || isShort) {
    reader.cancel();
    writer.abort();
    fill.end(ending === "lost" ? ending : "cut off");
    return;
  }
  fill.spool.close("end");
  fill.progress.notify();
  if (fill.isSuperseded) writer.abort();
  await writer.commit();
}

/** Gives up once neither a visitor nor the store wants the rest. */
async function pump(
  transaction: Transaction,
  fill: Fill,
  reader: ChunkReader,
  writer: EntryWriter,
) {
  const { spool } = fill;
  let readAt = Date.now();
  for (;;) {
    const bytes = await withDeadline(reader.read(), transaction.lookup.readTimeoutMs);
    if (!bytes) return "complete";
    spool.write(bytes);
    fill.progress.notify();
    await writer.write(bytes);
    for (const since = Date.now(); !spool.makeRoom(); await fill.room.wait()) {
      if (Date.now() - since > BLOCKED_LIMIT_MS) return "lost";
    }
    if (spool.hasReaders) readAt = Date.now();
    else if (!writer.isOpen || Date.now() - readAt > UNREAD_LIMIT_MS) return "lost";
  }
}
