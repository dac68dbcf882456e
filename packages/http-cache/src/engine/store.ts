import type { ByteRange } from "@selvedge/platform/streams";

export interface Key {
  /** The host that it belongs to. The Cache API wants its keys on one of the zone's. */
  host: string;
  /** Unique across hosts. */
  name: string;
}

/** Something small enough to be read whole. Times are in milliseconds since the epoch. */
export interface Item {
  /** Any JSON. */
  head: unknown;
  bytes: Uint8Array;
  /** Until when a copy in memory may stand in for it. */
  freshUntil: number;
  /** After this it is of no use. */
  keepUntil: number;
}

/**
 * Where a cache keeps its bytes. A store may drop anything at any time, but never gives back less
 * or other than what was put under that key. A write that it cannot make rejects.
 */
export interface Store {
  get(key: Key): Promise<Item | undefined>;
  put(key: Key, item: Item): Promise<void>;
  /** Says that an item was used although it was not read, for a store that evicts by use. */
  touch?(key: Key): void;
  /** Drops a copy in memory, which another process may have replaced. Says if there was one. */
  forget?(key: Key): boolean;
  /** Removes an item or a blob. */
  delete(key: Key): Promise<void>;
  /** Exactly the bytes in `range` of a blob that has `size` in all. */
  getBlob(key: Key, size: number, range?: ByteRange): Promise<ReadableStream | undefined>;
  /** A blob is written once, and its key is never used again. */
  putBlob(key: Key, body: ReadableStream, keepUntil: number): Promise<void>;
}
