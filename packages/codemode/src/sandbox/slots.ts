import { sleep } from "../timing.ts";

const POLL_MS = 20;

/**
 * Admits a limited number of holders at once. It polls, and each lease expires, because in Workers
 * a request can vanish at any await and would then neither release its slot nor wake the next.
 */
export class Slots {
  readonly #size: number;
  readonly #leases = new Set<{ until: number }>();

  constructor(size: number) {
    this.#size = size;
  }

  /** Runs `work` in a slot. Gives `undefined` if none comes free within `ms`, the term of a lease. */
  async hold<T>(ms: number, work: () => Promise<T>): Promise<T | undefined> {
    const giveUpAt = Date.now() + ms;
    while (!this.#hasRoom()) {
      if (Date.now() >= giveUpAt) return undefined;
      await sleep(POLL_MS);
    }
    const lease = { until: Date.now() + ms };
    this.#leases.add(lease);
    return work().finally(() => this.#leases.delete(lease));
  }

  #hasRoom(): boolean {
    for (const lease of this.#leases) if (lease.until <= Date.now()) this.#leases.delete(lease);
    return this.#leases.size < this.#size;
  }
}
