import type { ZoneChanges } from "@selvedge/contract/documents";
import { ZoneSnapshot } from "@selvedge/contract/snapshot";
import { REFRESH_EVERY_MS } from "@selvedge/contract/zone-mirror";
import { errorMessage, log, withDeadline } from "@selvedge/platform";
import type { Env } from "../env.ts";
import { loadLastKnown, saveLastKnown } from "./last-known.ts";
import { loadIndexes, tendIndexes } from "./lists.ts";

/** Past this age the isolate was idle, and a request first reads the copy in KV. */
const STALE_AFTER_MS = 2_000;
const READ_DEADLINE_MS = 2_000;
/** After a failure no request waits for the API, for this long. */
const OUTAGE_MS = 10_000;

type Lifetime = Pick<ExecutionContext, "waitUntil">;

let snapshot = new ZoneSnapshot({ revision: 0, documents: [] });
let trustedUntil = 0;
let nextRefreshAt = 0;
let catchingUp: Promise<void> | undefined;

export async function currentZone(env: Env, ctx: Lifetime): Promise<ZoneSnapshot> {
  const now = Date.now();
  if (now >= nextRefreshAt) {
    nextRefreshAt = now + REFRESH_EVERY_MS;
    const relayed = pull(env, (revision) => env.API.relayedSince(revision));
    ctx.waitUntil(relayed.then(() => tendIndexes(env, snapshot)));
  }
  if (now >= trustedUntil) {
    catchingUp ??= catchUp(env).finally(() => {
      catchingUp = undefined;
    });
    // Other requests wait for this read too, so it must outlive a visitor who leaves.
    ctx.waitUntil(catchingUp);
    await catchingUp;
  }
  return snapshot;
}

/** The zone at this revision or later, if that can be had. */
export async function zoneAtLeast(
  env: Env,
  ctx: Lifetime,
  revision: number,
): Promise<ZoneSnapshot> {
  if ((await currentZone(env, ctx)).revision < revision) await refreshZone(env);
  return snapshot;
}

/** Reads the latest changes. Never rejects: the site goes on with what it has. */
export async function refreshZone(env: Env, deadlineMs?: number): Promise<void> {
  await pull(env, (revision) => env.API.changesSince(revision), deadlineMs);
  await tendIndexes(env, snapshot);
}

function catchUp(env: Env): Promise<void> {
  return pull(env, (revision) => env.API.publishedSince(revision));
}

async function pull(
  env: Env,
  read: (revision: number) => Promise<ZoneChanges>,
  deadlineMs = READ_DEADLINE_MS,
): Promise<void> {
  const asked = Date.now();
  try {
    const changes = await withDeadline(read(snapshot.revision), deadlineMs);
    await loadIndexes(env, snapshot.with(changes));
    const previous = snapshot;
    snapshot = snapshot.with(changes);
    trustedUntil = asked + STALE_AFTER_MS;
    if (snapshot !== previous) await saveLastKnown(env, snapshot);
  } catch (error) {
    log("warn", "zone.sync_failed", { error: errorMessage(error) });
    const lastKnown = snapshot.revision === 0 && (await loadLastKnown(env).catch(() => undefined));
    if (lastKnown) {
      await loadIndexes(env, snapshot.with(lastKnown));
      snapshot = snapshot.with(lastKnown);
    }
    trustedUntil = Date.now() + OUTAGE_MS;
  }
}
