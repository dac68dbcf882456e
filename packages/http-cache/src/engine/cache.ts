import { MemoryBudget } from "@selvedge/platform/lease";
import type { Mark } from "../invalidation.ts";
import type { Answer } from "./answer.ts";
import { consult } from "./consult.ts";
import { Entries } from "./entries.ts";
import { Invalidations } from "./invalidations.ts";
import { CacheLock } from "./lock.ts";
import type { Lookup } from "./lookup.ts";
import type { Store } from "./store.ts";

/** Milliseconds since the epoch. */
export type Clock = () => number;

/** What an unsafe request has made obsolete, as plain data that can be sent to another process. */
export interface Invalidation {
  host: string;
  keys: string[];
  marks: Mark[];
}

/**
 * A shared HTTP cache (RFC 9111) on any store. It collapses concurrent misses, and streams a
 * response to its visitors while it is being stored.
 *
 * @example
 * const cache = new Cache(store, Date.now);
 * const answer = await cache.fetch(lookup);
 * return respond(policy, request, answer);
 */
export class Cache {
  readonly #store: Store;
  readonly #clock: Clock;
  readonly #lock: CacheLock;
  readonly #invalidations: Invalidations;
  #latestLookup = 0;

  /** Downloads are held for their readers within `budget`. */
  constructor(
    store: Store,
    clock: Clock,
    budget = new MemoryBudget({ bytes: 48 * 2 ** 20, leaseMs: 120_000 }),
  ) {
    this.#store = store;
    this.#clock = clock;
    this.#lock = new CacheLock(budget);
    this.#invalidations = new Invalidations(store);
  }

  /** The time to give a change that has just been made: no lookup so far is later. */
  get changeTime(): number {
    return Math.max(this.#clock(), this.#latestLookup);
  }

  readonly fetch = async (lookup: Lookup): Promise<Answer> => {
    const now = this.#clock();
    const { host } = lookup;
    const invalidations =
      this.#invalidations.recent(host, now) ?? (await this.#invalidations.sync(host, now));
    // Clocks are coarse, and a lookup that follows a change must count as later than it.
    const asOf = Math.max(now, invalidations.latest + 1);
    this.#latestLookup = Math.max(this.#latestLookup, asOf);
    return consult({
      lookup,
      policy: { settings: lookup.settings, overrides: lookup.overrides, now: this.#clock },
      entries: new Entries(this.#store, { host, name: lookup.key }),
      lock: this.#lock,
      invalidations,
      asOf,
      fetch: this.fetch,
    });
  };

  /** Removes every variant under the keys, and what is on its way there, and logs the marks. */
  async invalidate({ host, keys, marks }: Invalidation): Promise<void> {
    for (const fill of keys.flatMap((key) => this.#lock.fillsOf(key))) fill.isSuperseded = true;
    await Promise.all([
      marks.length > 0 && this.#invalidations.sync(host, this.#clock(), marks),
      ...keys.map((name) => new Entries(this.#store, { host, name }).remove()),
    ]);
  }
}
