import { errorMessage, log } from "@selvedge/platform/log";
import { type ByteRange, copyRange, streamFrom } from "@selvedge/platform/streams";
import type { StoredResponse } from "../policy.ts";
import { type Body, bodyOfBytes, bodyOfStream } from "./body.ts";
import type { Key, Store } from "./store.ts";

/** Bodies up to this size are stored with their head. A larger one is a blob, written before it. */
export const INLINE_BYTES = 256 * 1024;
/** How long an entry is kept after it could last be served, for the sake of revalidation. */
const RETENTION_MS = 7 * 86_400_000;

export interface Entry {
  /** Names the body's bytes, and survives revalidation. */
  id: string;
  /** Shared by the variants of one URL. */
  family: string;
  /** What is added to the key to address this variant; empty for the first. */
  slot: string;
  /** The `variant` of the lookup that stored it. */
  variant: string;
  /** The purge generation and the time at which it was requested. */
  generation: number;
  asOf: number;
  madeFrom: string[];
  response: StoredResponse;
  /** Of the body. Always known by the time that the entry is written. */
  size: number | undefined;
}

export interface Found {
  entry: Entry;
  body: Body;
}

/** A failing store makes a miss, never an error for the visitor. */
export function reportFault(error: unknown): undefined {
  log("warn", "cache.store_failed", { error: errorMessage(error) });
}

/** The stored variants of one key. */
export class Entries {
  readonly #store: Store;
  readonly #key: Key;

  constructor(store: Store, key: Key) {
    this.#store = store;
    this.#key = key;
  }

  async read(slot: string): Promise<Found | undefined> {
    const item = await this.#store.get(this.#keyOf(slot)).catch(reportFault);
    if (!item) return undefined;
    const entry = item.head as Entry;
    return isInline(entry) ? { entry, body: bodyOfBytes(item.bytes) } : this.#readBlob(entry);
  }

  /** Reads past a copy in memory, if there is one. */
  async reread(slot: string): Promise<Found | undefined> {
    return this.#store.forget?.(this.#keyOf(slot)) ? this.read(slot) : undefined;
  }

  /** Writes part of an entry's body; false, with nothing written, if it is no longer there. */
  async copy(entry: Entry, range: ByteRange, writer: WritableStreamDefaultWriter) {
    const item = await this.#store.get(this.#keyOf(entry.slot)).catch(reportFault);
    const stored = item?.head as Entry | undefined;
    if (!item || stored?.id !== entry.id) return false;
    if (isInline(stored)) {
      await writer.write(item.bytes.subarray(range.start, range.end));
      return true;
    }
    const end = Math.min(range.end, stored.size ?? 0);
    if (range.start >= end) return true;
    const part = await this.#openBlob(stored, { start: range.start, end });
    if (part) await copyRange(part, { start: 0, end: end - range.start }, writer);
    return part !== undefined;
  }

  /** Stores an entry, with its body if that is small. A large one must have been written before. */
  write(entry: Entry, bytes: Uint8Array): Promise<void> {
    const times = { freshUntil: entry.response.expiresAt, keepUntil: keepUntil(entry) };
    return this.#store.put(this.#keyOf(entry.slot), { head: entry, bytes, ...times });
  }

  writeBlob(entry: Entry, body: ReadableStream): Promise<void> {
    return this.#store.putBlob(this.#blobKeyOf(entry), body, keepUntil(entry));
  }

  /** Gives a stored body a new head, unless the body has been replaced or removed meanwhile. */
  async rewrite(entry: Entry): Promise<void> {
    const item = await this.#store.get(this.#keyOf(entry.slot)).catch(reportFault);
    const current = item?.head as Entry | undefined;
    if (!item || current?.id !== entry.id) return;
    await this.write({ ...entry, size: current.size }, item.bytes).catch(reportFault);
  }

  /** Removing the first variant removes them all. */
  async remove(slot = ""): Promise<void> {
    await this.#store.delete(this.#keyOf(slot)).catch(reportFault);
  }

  /** Frees the room of a body that has been replaced. */
  async removeBlob(entry: Entry): Promise<void> {
    if (!isInline(entry)) await this.#store.delete(this.#blobKeyOf(entry)).catch(reportFault);
  }

  async #readBlob(entry: Entry): Promise<Found | undefined> {
    const stream = await this.#openBlob(entry);
    if (!stream) return undefined;
    const whole = bodyOfStream(stream, entry.size);
    const open = (range?: ByteRange) => {
      if (!range || range.start === 0) return whole.open(range);
      // Asking the store for the range spares reading through a video to reach its end. If the
      // body has gone in between, the one that is already open still has the right bytes.
      const copy = async (writer: WritableStreamDefaultWriter) => {
        if (!(await this.copy(entry, range, writer))) await copyRange(stream, range, writer);
      };
      const length = range.end - range.start;
      return streamFrom(length, (writer) => copy(writer).finally(whole.discard)).stream;
    };
    return { entry, body: { ...whole, open } };
  }

  #openBlob(entry: Entry, range?: ByteRange): Promise<ReadableStream | undefined> {
    return this.#store.getBlob(this.#blobKeyOf(entry), entry.size ?? 0, range).catch(reportFault);
  }

  #keyOf(slot: string): Key {
    return slot === "" ? this.#key : { host: this.#key.host, name: `${this.#key.name}\n${slot}` };
  }

  #blobKeyOf({ id }: Entry): Key {
    return { host: this.#key.host, name: `blob ${id}` };
  }
}

function isInline({ size = Infinity }: Entry): boolean {
  return size <= INLINE_BYTES;
}

function keepUntil({ asOf, response: { expiresAt, grace } }: Entry): number {
  return Math.max(asOf, expiresAt + Math.max(grace.updating, grace.error) * 1000) + RETENTION_MS;
}
