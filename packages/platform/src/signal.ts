/** The longest that a waiter sleeps before it looks at the world again. */
const TICK_MS = 500;

/**
 * Wakes waiters that belong to different requests. Each makes its own promise, because one that
 * was made by a request which has since ended never resolves; and each holds a timer, because
 * workerd cancels a request that waits for nothing of its own.
 */
export class Signal {
  readonly #waiters = new Set<() => void>();

  async wait(): Promise<void> {
    const { promise, resolve } = Promise.withResolvers<void>();
    const timer = setTimeout(resolve, TICK_MS);
    this.#waiters.add(resolve);
    await promise;
    this.#waiters.delete(resolve);
    clearTimeout(timer);
  }

  notify(): void {
    for (const wake of this.#waiters) wake();
    this.#waiters.clear();
  }
}
