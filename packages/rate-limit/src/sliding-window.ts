/** What was counted in one fixed period, and when its first and last hits came. */
interface Tally {
  readonly count: number;
  readonly first: number;
  readonly last: number;
}

/** A window as plain data, for storage and RPC. */
export interface WindowState {
  /** The current period, counted from the epoch, so that every isolate agrees on its bounds. */
  readonly index: number;
  readonly previous: Tally;
  readonly current: Tally;
}

const NOTHING: Tally = { count: 0, first: 0, last: 0 };

/**
 * The two-counter sliding window: previous × remaining share + current.
 *
 * The share is measured between the previous period's first and last hit rather than over the
 * whole period. For steady traffic the two are the same; for a burst, this one is exact where the
 * other forgets it too early or holds it too long.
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
    this.#current = sum(this.#current, { count: cost, first: now, last: now });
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

function sum(a: Tally, b: Tally): Tally {
  if (a.count === 0) return b;
  if (b.count === 0) return a;
  return {
    count: a.count + b.count,
    first: Math.min(a.first, b.first),
    last: Math.max(a.last, b.last),
  };
}

/** How many hits came after `cutoff`, were they evenly spaced from the first to the last. */
function countAfter({ count, first, last }: Tally, cutoff: number): number {
  if (cutoff >= last) return 0;
  if (cutoff < first) return count;
  return Math.ceil(((count - 1) * (last - cutoff)) / (last - first));
}

/** The inverse of `countAfter`: the earliest cutoff that leaves at most `level` hits. */
function cutoffLeaving({ count, first, last }: Tally, level: number): number {
  return level <= 0 ? last : last - ((last - first) * level) / (count - 1);
}
