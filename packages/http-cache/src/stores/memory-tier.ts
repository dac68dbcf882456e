import type { ByteRange } from "@selvedge/platform/streams";
import type { Item, Key, Store } from "../engine/store.ts";
import { S3Fifo } from "./s3-fifo.ts";

/** What an item's parsed head and its bookkeeping are taken to cost. */
const OVERHEAD_BYTES = 2048;

export interface MemoryTierOptions {
  bytes: number;
  /** The longest that a change which another isolate made to the store is missed. */
  maxAgeMs: number;
}

/** Keeps the fresh items that are most in demand in memory, in front of another store. */
export class MemoryTier implements Store {
  readonly #store: Store;
  readonly #clock: () => number;
  readonly #maxAgeMs: number;
  readonly #held: S3Fifo<{ item: Item; until: number }>;
  /** Reads under way. A write takes its key out, so that what they bring is not kept. */
  readonly #reads = new Map<string, object>();

  constructor(store: Store, clock: () => number, { bytes, maxAgeMs }: MemoryTierOptions) {
    this.#store = store;
    this.#clock = clock;
    this.#maxAgeMs = maxAgeMs;
    this.#held = new S3Fifo(bytes);
  }

  async get(key: Key): Promise<Item | undefined> {
    const now = this.#clock();
    const held = this.#held.get(key.name);
    if (held && now < held.until) {
      this.#store.touch?.(key);
      return held.item;
    }

    const read = {};
    this.#reads.set(key.name, read);
    let item: Item | undefined;
    try {
      item = await this.#store.get(key);
      return item;
    } finally {
      if (this.#reads.get(key.name) === read) this.#keep(key, item, now);
    }
  }

  put(key: Key, item: Item): Promise<void> {
    return this.#store.put(key, item).finally(() => this.forget(key));
  }

  delete(key: Key): Promise<void> {
    return this.#store.delete(key).finally(() => this.forget(key));
  }

  forget({ name }: Key): boolean {
    this.#reads.delete(name);
    return this.#held.delete(name);
  }

  getBlob(key: Key, size: number, range?: ByteRange): Promise<ReadableStream | undefined> {
    return this.#store.getBlob(key, size, range);
  }

  putBlob(key: Key, body: ReadableStream, keepUntil: number): Promise<void> {
    return this.#store.putBlob(key, body, keepUntil);
  }

  #keep({ name }: Key, item: Item | undefined, now: number): void {
    this.#reads.delete(name);
    if (!item || item.freshUntil <= now) return void this.#held.delete(name);
    const until = Math.min(item.freshUntil, now + this.#maxAgeMs);
    this.#held.set(name, { item, until }, item.bytes.buffer.byteLength + OVERHEAD_BYTES);
  }
}
