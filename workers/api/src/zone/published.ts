import type { ZoneChanges } from "@selvedge/contract/documents";
import type { Env } from "../env.ts";

const KEY = "zone/v1";

export function publish(env: Env, all: ZoneChanges): Promise<void> {
  return env.PUBLISHED.put(KEY, JSON.stringify(all), { metadata: all.revision });
}

export async function publishedSince(env: Env, revision: number): Promise<ZoneChanges> {
  const { value, metadata } = await env.PUBLISHED.getWithMetadata<number>(KEY);
  if (value === null || (metadata ?? 0) <= revision) return { revision, documents: [] };
  const all: ZoneChanges = JSON.parse(value);
  return { ...all, documents: all.documents.filter((stored) => stored.revision > revision) };
}
