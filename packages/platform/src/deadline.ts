export class DeadlineError extends Error {
  override name = "DeadlineError";
}

/** Stops waiting for `work` after `ms`. The work itself goes on: RPC calls cannot be aborted. */
export async function withDeadline<T>(work: PromiseLike<T>, ms: number): Promise<T> {
  const expiry = Promise.withResolvers<never>();
  const timer = setTimeout(() => expiry.reject(new DeadlineError(`No answer in ${ms} ms`)), ms);
  try {
    return await Promise.race([work, expiry.promise]);
  } finally {
    clearTimeout(timer);
  }
}
