import QuickLRU from "quick-lru";
import { ALLOWED, type Decision, refuseUntil } from "./keyed-limiter.ts";
import type { Counter, Policy, Report } from "./ledger.ts";
import { SlidingWindow } from "./sliding-window.ts";

/** Keys remembered at once. A forgotten key is learnt again from the answer to its next report. */
const DEFAULT_MAX_KEYS = 40_000;

interface Entry {
  readonly policy: Policy;
  /** The shared count as last heard, plus this isolate's hits since. */
  readonly window: SlidingWindow;
  mitigatedUntil: number;
}

/**
 * One isolate's copy of the shared counters. It decides at once from what it knows, and so never
 * makes a request wait; `drain` and `absorb` exchange counts with the ledger in the background.
 */
export class Replica {
  readonly #entries: QuickLRU<string, Entry>;
  #unsent = new Map<string, { entry: Entry; hits: SlidingWindow }>();

  constructor(maxKeys = DEFAULT_MAX_KEYS) {
    this.#entries = new QuickLRU({ maxSize: Math.ceil(maxKeys / 2) });
  }

  get hasNews(): boolean {
    return this.#unsent.size > 0;
  }

  /**
   * Whether the key may go on. `cost` is what this request is about to add: 0 if that is only known
   * from the response, or if it is not counted.
   */
  check(key: string, policy: Policy, now: number, cost: number): Decision {
    const entry = this.#entries.get(key);
    if (!entry) return ALLOWED;

    const affordableAt = entry.window.fallsTo(policy.limit - cost, now);
    if (entry.mitigatedUntil <= now) {
      if (affordableAt <= now) return ALLOWED;
      if (policy.mitigationMs > 0) {
        entry.mitigatedUntil = now + policy.mitigationMs;
        this.#unsentHits(key, entry);
      }
    }
    return refuseUntil(Math.max(entry.mitigatedUntil, affordableAt), now);
  }

  count(key: string, policy: Policy, now: number, cost: number): void {
    let entry = this.#entries.get(key);
    if (!entry) {
      entry = { policy, window: new SlidingWindow(policy.periodMs), mitigatedUntil: 0 };
      this.#entries.set(key, entry);
    }
    entry.window.add(now, cost);
    this.#unsentHits(key, entry).add(now, cost);
  }

  /** Hands over what the ledger has not been told. If it never arrives, it still counts here. */
  drain(): Report[] {
    const unsent = this.#unsent;
    this.#unsent = new Map();
    return Array.from(unsent, ([key, { entry, hits }]) => ({
      key,
      policy: entry.policy,
      window: hits.state,
      mitigatedUntil: entry.mitigatedUntil,
    }));
  }

  /** Takes in the ledger's answer. Answers may come late, twice or out of order. */
  absorb(key: string, shared: Counter): void {
    const entry = this.#entries.get(key);
    if (!entry) return;
    const total = new SlidingWindow(entry.policy.periodMs, shared.window);
    const unsent = this.#unsent.get(key);
    if (unsent) total.merge(unsent.hits.state);
    entry.window.catchUp(total.state);
    entry.mitigatedUntil = Math.max(entry.mitigatedUntil, shared.mitigatedUntil);
  }

  /** Puts the key in the next report. */
  #unsentHits(key: string, entry: Entry): SlidingWindow {
    let unsent = this.#unsent.get(key);
    if (!unsent) {
      unsent = { entry, hits: new SlidingWindow(entry.policy.periodMs) };
      this.#unsent.set(key, unsent);
    }
    return unsent.hits;
  }
}
