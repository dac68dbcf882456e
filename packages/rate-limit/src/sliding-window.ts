import { countAfter, cutoffLeaving, NOTHING, sum, type Tally, tallyOf } from "./tally.ts";

/** A window as plain data, for storage and RPC. */
export interface WindowState {
  /** The current period, counted from the epoch, so that every isolate agrees on its bounds. */
  readonly index: number;
  readonly previous: Tally;
  readonly current: Tally;
}

/**
 * The two-counter sliding window: previous × remaining share + current.
 *
 * The share comes from when the previous period's hits fell, not from the clock alone. For steady
 * traffic the two agree; the clock alone forgets a late burst too early and an early one too late.
 */
export class SlidingWindow {
  readonly #periodMs: number;
  #index: number;
  #previous: Tally;
  #current: Tally;

  constructor(periodMs: number, state?: WindowState) {
    this.#periodMs = periodMs;
    this.#index = state?.index ?? 0;
    this.#previous = state?.previous ?? NOTHING;
    this.#current = state?.current ?? NOTHING;
  }

  get state(): WindowState {
    return { index: this.#index, previous: this.#previous, current: this.#current };
  }

  add(now: number, cost: number): void {
    this.#advance(Math.floor(now / this.#periodMs));
    this.#current = sum(this.#current, tallyOf(cost, now));
  }

  /** How much was counted in the period that ends at `now`. */
  estimate(now: number): number {
    this.#advance(Math.floor(now / this.#periodMs));
    return countAfter(this.#previous, now - this.#periodMs) + this.#current.count;
  }

  /** The earliest time, from `now` on, at which the estimate is at most `level`. */
  fallsTo(level: number, now: number): number {
    if (this.estimate(now) <= level) return now;
    const room = level - this.#current.count;
    const cutoff =
      room >= 0 ? cutoffLeaving(this.#previous, room) : cutoffLeaving(this.#current, level);
    return Math.ceil(cutoff) + this.#periodMs;
  }

  /** Adds hits that were counted elsewhere. */
  merge(other: WindowState): void {
    this.#combine(other, sum);
  }

  /** Takes from another view of the same hits whatever it has seen more of. */
  catchUp(other: WindowState): void {
    this.#combine(other, (ours, theirs) => (theirs.count > ours.count ? theirs : ours));
  }

  #combine(state: WindowState, combine: (ours: Tally, theirs: Tally) => Tally): void {
    const other = new SlidingWindow(this.#periodMs, state);
    this.#advance(other.#index);
    other.#advance(this.#index);
    this.#previous = combine(this.#previous, other.#previous);
    this.#current = combine(this.#current, other.#current);
  }

  /** Never moves back, so a clock that steps backwards loses no count. */
  #advance(index: number): void {
    if (index <= this.#index) return;
    this.#previous = index === this.#index + 1 ? this.#current : NOTHING;
    this.#current = NOTHING;
    this.#index = index;
  }
}
