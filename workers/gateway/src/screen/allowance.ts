import { Unscreenable } from "./unscreenable.ts";

/** Once an isolate holds this much for checking, only the largest body may go on growing. */
const SHARED_BYTES = 16_000_000;
/** The runtime may cancel a request without running its `finally`, so allowances also expire. */
const LIFETIME_MS = 60_000;
const POLL_MS = 25;

const allowances = new Set<Allowance>();

/** One body's share of the memory that an isolate spends on screening. */
export class Allowance {
  #bytes = 0;
  #patienceMs: number;
  readonly #expires = Date.now() + LIFETIME_MS;

  constructor(patienceMs: number) {
    this.#patienceMs = patienceMs;
  }

  /** Records that `bytes` are held, and resolves when there is room to read more. */
  async hold(bytes: number): Promise<void> {
    this.#bytes = bytes;
    allowances.add(this);
    // Polled, because a promise that another request resolves dies with that request.
    for (; !this.#mayGrow(); this.#patienceMs -= POLL_MS) {
      if (this.#patienceMs <= 0) throw new Unscreenable("too many large images at once");
      await scheduler.wait(POLL_MS);
    }
  }

  release(): void {
    allowances.delete(this);
  }

  #mayGrow(): boolean {
    let [total, largest] = [0, 0];
    for (const other of allowances) {
      if (other !== this && other.#expires < Date.now()) other.release();
      total += other.#bytes;
      largest = Math.max(largest, other.#bytes);
    }
    return total <= SHARED_BYTES || this.#bytes === largest;
  }
}
