import type { ZoneChanges } from "@selvedge/contract/documents";
import type { ZoneSnapshot } from "@selvedge/contract/snapshot";

// A copy in this data centre, so that an isolate that starts while the API is down still has
// the zone's rules and purges.
const CACHE_NAME = "zone";
const KEY = "https://zone.selvedge.invalid/v1/snapshot";

export async function saveLastKnown(snapshot: ZoneSnapshot): Promise<void> {
  const copy = Response.json(snapshot, { headers: { "cache-control": "max-age=31536000" } });
  await (await caches.open(CACHE_NAME)).put(KEY, copy);
}

export async function loadLastKnown(): Promise<ZoneChanges | undefined> {
  const copy = await (await caches.open(CACHE_NAME)).match(KEY);
  return copy?.json();
}
