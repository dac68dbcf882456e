import { configOf, siteNamesOf } from "@selvedge/config";
import type { ZoneChanges } from "@selvedge/contract/documents";
import type { ZoneSnapshot } from "@selvedge/contract/snapshot";
import type { Env } from "../env.ts";

// Copies in this data centre, so that an isolate that starts while the API is down still has
// the zone's rules, lists and purges.
const CACHE_NAME = "zone";
const SNAPSHOT = "snapshot";

/** Cloudflare looks a key's host up in DNS unless it is the Worker's own. */
function keyOf(env: Env, name: string): string {
  const [host = "localhost"] = siteNamesOf(configOf(env));
  return `https://${host}/_edge/zone/v1/${name}`;
}

export async function keepCopy(env: Env, name: string, body: BodyInit): Promise<void> {
  const copy = new Response(body, { headers: { "cache-control": "max-age=31536000" } });
  await (await caches.open(CACHE_NAME)).put(keyOf(env, name), copy);
}

export async function readCopy(env: Env, name: string): Promise<Response | undefined> {
  return (await caches.open(CACHE_NAME)).match(keyOf(env, name));
}

export function saveLastKnown(env: Env, snapshot: ZoneSnapshot): Promise<void> {
  return keepCopy(env, SNAPSHOT, JSON.stringify(snapshot));
}

export async function loadLastKnown(env: Env): Promise<ZoneChanges | undefined> {
  return (await readCopy(env, SNAPSHOT))?.json();
}
