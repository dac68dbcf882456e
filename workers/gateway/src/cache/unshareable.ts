import { RecentMap } from "@selvedge/platform/recent-map";

/** How long the lesson that a key's responses cannot be shared is remembered. */
const MEMORY_MS = 120_000;
const REMEMBERED_KEYS = 2048;

const unshareableUntil = new RecentMap<number>(REMEMBERED_KEYS);

/** Requests for such a key go upstream side by side: waiting for one another would gain nothing. */
export function isUnshareable(key: string): boolean {
  return Date.now() < (unshareableUntil.get(key) ?? 0);
}

export function learnShareable(key: string, isShareable: boolean): void {
  if (!isShareable) unshareableUntil.set(key, Date.now() + MEMORY_MS);
  else if (isUnshareable(key)) unshareableUntil.set(key, 0);
}
