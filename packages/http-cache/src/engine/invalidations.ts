import QuickLRU from "quick-lru";
import { InvalidationLog, type Mark } from "../invalidation.ts";
import { reportFault } from "./entries.ts";
import type { Item, Store } from "./store.ts";

/** How often a log is compared with the store's copy, through which isolates share it. */
const SYNC_MS = 1000;
const REMEMBERED_HOSTS = 64;
const KEEP_MS = 2 * 365 * 86_400_000;

interface Held {
  log: InvalidationLog;
  /** Negative until the store's copy has been read once. */
  syncedAt: number;
}

/** Each host's `InvalidationLog`, kept in memory and in the store. */
export class Invalidations {
  readonly #store: Store;
  readonly #hosts = new QuickLRU<string, Held>({ maxSize: REMEMBERED_HOSTS });

  constructor(store: Store) {
    this.#store = store;
  }

  /** The log, unless it is time to `sync` it. */
  recent(host: string, now: number): InvalidationLog | undefined {
    const held = this.#hosts.get(host);
    return held && Math.abs(now - held.syncedAt) < SYNC_MS ? held.log : undefined;
  }

  /** Merges the store's copy, this one and any new marks, and writes back what the store lacks. */
  async sync(host: string, now: number, marks: readonly Mark[] = []): Promise<InvalidationLog> {
    const held = this.#hosts.get(host) ?? { log: new InvalidationLog(), syncedAt: -Infinity };
    this.#hosts.set(host, held);
    const { log } = held;
    log.merge(marks);
    if (held.syncedAt >= 0) held.syncedAt = now;

    const key = { host, name: `invalidations ${host}` };
    const stored = marksIn(await this.#store.get(key).catch(reportFault));
    log.merge(stored);
    held.syncedAt = now;
    const known = new Map(stored);
    if (log.marks.some(([name, changedAt]) => known.get(name) !== changedAt)) {
      const bytes = new TextEncoder().encode(JSON.stringify(log.marks));
      const item = { head: null, bytes, freshUntil: 0, keepUntil: now + KEEP_MS };
      await this.#store.put(key, item).catch(reportFault);
    }
    return log;
  }
}

function marksIn(item: Item | undefined): Mark[] {
  return item ? JSON.parse(new TextDecoder().decode(item.bytes)) : [];
}
