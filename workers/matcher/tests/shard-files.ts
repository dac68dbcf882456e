import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import type { TestSelvedge } from "@selvedge/testing";

/** The shards' database files, largest first. */
export function shardFiles({ dataFolder }: TestSelvedge) {
  return readdirSync(dataFolder, { recursive: true, encoding: "utf8" })
    .filter((path) => /Shard.*[0-9a-f]{64}\.sqlite$/.test(path))
    .map((path) => join(dataFolder, path))
    .map((path) => ({ path, bytes: statSync(path, { throwIfNoEntry: false })?.size ?? 0 }))
    .sort((a, b) => b.bytes - a.bytes);
}
