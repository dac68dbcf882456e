import type { z } from "zod";
import type { Area } from "./scopes.ts";

/** A piece of the zone's state: JSON that the API writes and every gateway isolate holds. */
export interface ZoneDocument<T> {
  name: string;
  /** The version of `T`'s format. Raising it takes an `upgrade`. */
  version: number;
  /** The value until the first write. */
  initial: T;
  /** How long after a write it goes back to `initial`. */
  lastsMs?: number;
  upgrade?(value: unknown, fromVersion: number): T;
}

/** A document that the API offers at `/zones/{zone_id}/settings/{id}`. */
export interface Setting<T> extends ZoneDocument<T> {
  id: string;
  /** Where Cloudflare has it below the zone, if not at `settings/{id}`. */
  path?: string;
  /** Whose scopes guard it. */
  area: Area;
  /** A noun phrase, to follow "Get" and "Change". */
  title: string;
  description: string;
  schema: z.ZodType<T>;
}

export interface StoredDocument {
  name: string;
  version: number;
  /** The zone's revision at the last write. */
  revision: number;
  modifiedAt: number;
  json: string;
}

/** The documents that were written after some earlier revision, up to `revision`. */
export interface ZoneChanges {
  revision: number;
  documents: StoredDocument[];
}

export function defineDocument<T>(document: ZoneDocument<T>): ZoneDocument<T> {
  return document;
}

export function defineSetting<T>(
  setting: Omit<Setting<T>, "name" | "version" | "initial"> & {
    version?: number;
    initial: NoInfer<T>;
  },
): Setting<T> {
  return { name: `settings/${setting.id}`, version: 1, ...setting };
}

/** Milliseconds until a document goes back to its initial value. */
export function timeLeft({ lastsMs }: { lastsMs?: number }, stored: StoredDocument): number {
  return lastsMs === undefined ? Infinity : Math.max(0, stored.modifiedAt + lastsMs - Date.now());
}

export function decodeDocument<T>(document: ZoneDocument<T>, stored?: StoredDocument): T {
  if (!stored || timeLeft(document, stored) === 0) return document.initial;
  if (stored.version === document.version) return JSON.parse(stored.json);
  if (stored.version < document.version && document.upgrade) {
    return document.upgrade(JSON.parse(stored.json), stored.version);
  }
  throw new Error(`This release cannot read version ${stored.version} of ${document.name}`);
}
