/** How long the lesson that a key's responses cannot be shared is remembered. */
const MEMORY_MS = 120_000;
/** Keys remembered at once; the oldest lesson goes first. */
const MAX_KEYS = 2048;

const learntAt = new Map<string, number>();

/** Requests for such a key go upstream side by side: waiting for one another would gain nothing. */
export function isUnshareable(key: string): boolean {
  return Date.now() - (learntAt.get(key) ?? -Infinity) < MEMORY_MS;
}

export function learnShareable(key: string, isShareable: boolean): void {
  learntAt.delete(key);
  if (isShareable) return;
  learntAt.set(key, Date.now());
  const [oldest] = learntAt.keys();
  if (oldest !== undefined && learntAt.size > MAX_KEYS) learntAt.delete(oldest);
}
