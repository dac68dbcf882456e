import QuickLRU from "quick-lru";
import { SlidingWindow } from "./sliding-window.ts";

/** Keys remembered at once. Each takes about 300 bytes. */
const DEFAULT_MAX_KEYS = 20_000;

export interface Budget {
  /** The cost that one key may spend in any period: requests, bytes or any other whole unit. */
  limit: number;
  periodMs: number;
  maxKeys?: number;
}

export type Decision = { allowed: true } | { allowed: false; retryAfterSeconds: number };

export const ALLOWED: Decision = { allowed: true };

export function refuseUntil(time: number, now: number): Decision {
  return { allowed: false, retryAfterSeconds: Math.max(1, Math.ceil((time - now) / 1000)) };
}

/**
 * A budget per key, kept in this isolate's memory alone.
 *
 * @example
 * const downloads = new KeyedLimiter({ limit: 2e9, periodMs: 60_000 });
 * const decision = downloads.take(clientIp, Date.now(), bytes);
 */
export class KeyedLimiter {
  readonly #budget: Budget;
  readonly #windows: QuickLRU<string, SlidingWindow>;

  constructor(budget: Budget) {
    this.#budget = budget;
    this.#windows = new QuickLRU({ maxSize: Math.ceil((budget.maxKeys ?? DEFAULT_MAX_KEYS) / 2) });
  }

  /** What the key could spend now. */
  remaining(key: string, now: number): number {
    return Math.max(0, this.#budget.limit - (this.#windows.get(key)?.estimate(now) ?? 0));
  }

  /** Spends `cost` if the key can afford it. A refusal spends nothing. */
  take(key: string, now: number, cost = 1): Decision {
    const { limit, periodMs } = this.#budget;
    if (cost > limit) return refuseUntil(now + periodMs, now);

    let window = this.#windows.get(key);
    if (!window) {
      window = new SlidingWindow(periodMs);
      this.#windows.set(key, window);
    }
    const affordableAt = window.fallsTo(limit - cost, now);
    if (affordableAt > now) return refuseUntil(affordableAt, now);
    window.add(now, cost);
    return ALLOWED;
  }
}
