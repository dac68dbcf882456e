import { nearHome } from "@selvedge/config";
import type { ZoneIdentity } from "@selvedge/contract/api";
import { decodeDocument, type ZoneDocument } from "@selvedge/contract/documents";
import type { Env } from "../env.ts";
import { ApiError } from "../http/errors.ts";

/** A Durable Object's row holds 2 MB, and every gateway isolate keeps a copy. */
export const MAX_DOCUMENT_BYTES = 1_900_000;
const MAX_ATTEMPTS = 40;
const BACK_OFF_MS = 15;

export function zoneOf(env: Env) {
  return env.ZONE.getByName("zone", nearHome(env));
}

let identity: ZoneIdentity | undefined;

export async function identityOf(env: Env): Promise<ZoneIdentity> {
  if (!identity) {
    const { zoneId, accountId, createdAt } = await zoneOf(env).identity();
    identity = { zoneId, accountId, createdAt };
  }
  return identity;
}

export async function readDocument<T>(env: Env, document: ZoneDocument<T>): Promise<T> {
  return decodeDocument(document, await zoneOf(env).read(document.name));
}

/**
 * Replaces a document with `change(current)`, durably and atomically. `change` runs again if
 * another write came first, so it must have no effects. It may throw to refuse the change.
 */
export async function updateDocument<T>(
  env: Env,
  document: ZoneDocument<T>,
  change: (current: T, revision: number) => T | Promise<T>,
): Promise<T> {
  const { name, version } = document;
  for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
    const stored = await zoneOf(env).read(name);
    const revision = stored?.revision ?? 0;
    const value = await change(structuredClone(decodeDocument(document, stored)), revision);
    const json = JSON.stringify(value);
    if (new TextEncoder().encode(json).length > MAX_DOCUMENT_BYTES) {
      throw new ApiError(413, `${name} would be over its limit of ${MAX_DOCUMENT_BYTES} bytes`);
    }
    if (await zoneOf(env).swap({ name, version, json }, revision)) return value;
    await scheduler.wait(Math.random() * BACK_OFF_MS * attempt);
  }
  throw new ApiError(429, `Too many changes to ${name} at once. Nothing was changed`, {
    headers: { "retry-after": "1" },
  });
}
