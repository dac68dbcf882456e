export const sleep = (ms: number): Promise<void> =>
  new Promise((resolve) => setTimeout(resolve, ms));

/** The result of `work`, or of `late` if `work` takes longer than `ms`. */
export async function within<T>(ms: number, work: Promise<T>, late: () => T): Promise<T> {
  const { promise: expiry, resolve } = Promise.withResolvers<void>();
  const timer = setTimeout(() => resolve(), ms);
  try {
    return await Promise.race([work, expiry.then(late)]);
  } finally {
    clearTimeout(timer);
  }
}

export const DAY_MS = 86_400_000;
