import { Signal } from "./signal.ts";

export interface BudgetLimits {
  /** What all leases may hold together. The oldest job may go past it, so that one always ends. */
  bytes: number;
  /** When a lease that has not changed stops counting: the runtime ends a request with no `finally`. */
  leaseMs: number;
}

interface Holding {
  bytes: number;
  /** What it holds, or waits to hold. Undefined if it has never asked for a turn. */
  wanted: number | undefined;
  expiresAt: number;
}

/** One job's share of a `MemoryBudget`. */
export interface Lease extends Disposable {
  /** Waits for its turn to hold this much in all. False if that did not come within the time. */
  reserve(bytes: number, patienceMs: number): Promise<boolean>;
  /** Records what is held, without waiting. */
  set(bytes: number): void;
}

/**
 * The memory that the requests of an isolate share for bodies. Jobs get it in the order of their
 * arrival, and never deadlock.
 *
 * @example
 * using lease = budget.lease();
 * if (!(await lease.reserve(length, 30_000))) throw new Error("Busy");
 */
export class MemoryBudget {
  readonly limits: BudgetLimits;
  /** Oldest first. */
  readonly #holdings = new Set<Holding>();
  readonly #released = new Signal();
  #used = 0;
  #sweptAt = 0;

  constructor(limits: BudgetLimits) {
    this.limits = limits;
  }

  get used(): number {
    this.#expire();
    return this.#used;
  }

  /** The jobs that hold memory or wait for it. */
  get jobs(): number {
    this.#expire();
    return this.#holdings.size;
  }

  lease(): Lease {
    const holding: Holding = { bytes: 0, wanted: undefined, expiresAt: 0 };
    return {
      reserve: (bytes, patienceMs) => this.#reserve(holding, bytes, patienceMs),
      set: (bytes) => this.#set(holding, bytes),
      [Symbol.dispose]: () => this.#release(holding),
    };
  }

  async #reserve(holding: Holding, bytes: number, patienceMs: number): Promise<boolean> {
    const deadline = Date.now() + patienceMs;
    for (;;) {
      this.#set(holding, holding.bytes);
      holding.wanted = bytes;
      const fits = bytes <= holding.bytes || this.#hasRoomFor(holding, bytes);
      if (fits || Date.now() >= deadline) {
        this.#set(holding, fits ? bytes : holding.bytes);
        return fits;
      }
      await this.#released.wait();
    }
  }

  /** Older jobs count with what they wait for, so that small ones cannot starve a large one. */
  #hasRoomFor(asking: Holding, bytes: number): boolean {
    let total = this.used - asking.bytes + bytes;
    let isOldest = true;
    for (const holding of this.#holdings) {
      if (holding === asking) break;
      if (holding.wanted === undefined) continue;
      isOldest = false;
      total += holding.wanted - holding.bytes;
    }
    return isOldest || total <= this.limits.bytes;
  }

  #set(holding: Holding, bytes: number): void {
    this.#holdings.add(holding);
    this.#used += bytes - holding.bytes;
    if (bytes < holding.bytes) this.#released.notify();
    holding.bytes = bytes;
    if (holding.wanted !== undefined) holding.wanted = bytes;
    holding.expiresAt = Date.now() + this.limits.leaseMs;
  }

  #release(holding: Holding): void {
    this.#holdings.delete(holding);
    this.#used -= holding.bytes;
    holding.bytes = 0;
    this.#released.notify();
  }

  #expire(): void {
    const now = Date.now();
    if (now === this.#sweptAt) return;
    this.#sweptAt = now;
    for (const holding of this.#holdings) if (holding.expiresAt <= now) this.#release(holding);
  }
}
