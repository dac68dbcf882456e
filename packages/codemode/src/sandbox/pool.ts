import { MAX_SCRIPTS } from "../limits.ts";
import type { Sandbox } from "./protocol.ts";

export interface Lease {
  sandbox: Sandbox;
  /** When the place is free again. The holder brings this forward. */
  until: number;
}

/**
 * The places where scripts run, one script in each. Leases expire, and nobody is woken, because in
 * Workers a request can vanish at any await and would then do neither for the next.
 */
export class Pool {
  readonly #leases: Lease[];

  constructor(sandboxes: Sandbox | Sandbox[]) {
    const places = Array.isArray(sandboxes)
      ? sandboxes
      : Array.from({ length: MAX_SCRIPTS }, () => sandboxes);
    this.#leases = places.map((sandbox) => ({ sandbox, until: 0 }));
  }

  /** Takes the first free place, so that the later ones stay unused while calls come one by one. */
  lease(until: number): Lease | undefined {
    const at = this.#leases.findIndex((lease) => lease.until <= Date.now());
    const free = this.#leases[at];
    if (!free) return undefined;
    const lease = { sandbox: free.sandbox, until };
    this.#leases[at] = lease;
    return lease;
  }
}
