import type { ZoneChanges } from "@selvedge/contract/documents";
import { callSupervisor } from "@selvedge/contract/supervisor";
import type { Env } from "../env.ts";

const KEY = "zone/v1";

/** Under `selvedge start`, every gateway process has the changes when this settles. */
export async function publish(env: Env, all: ZoneChanges): Promise<void> {
  try {
    await env.PUBLISHED.put(KEY, JSON.stringify(all), { metadata: all.revision });
  } finally {
    if (env.SUPERVISOR) await callSupervisor(env.SUPERVISOR, "zone-changed");
  }
}

export async function publishedSince(env: Env, revision: number): Promise<ZoneChanges> {
  const { value, metadata } = await env.PUBLISHED.getWithMetadata<number>(KEY);
  if (value === null || (metadata ?? 0) <= revision) return { revision, documents: [] };
  const all: ZoneChanges = JSON.parse(value);
  return { ...all, documents: all.documents.filter((stored) => stored.revision > revision) };
}
