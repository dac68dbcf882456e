import { configOf, isLocal } from "@selvedge/config";
import { IndexCache, Kernel } from "@selvedge/hash-match";
import kernelModule from "@selvedge/wasm/hash-match.wasm";
import type { Env } from "./env.ts";

/** Two full shards, which leaves a quarter of an isolate's 128 MB for requests. */
const CLOUDFLARE_MEMORY_MB = 88;
/** Locally all shards share one isolate, which has no limit. */
const LOCAL_MEMORY_MB = 2048;

// Cloudflare may run any number of shards in one isolate, so the budget belongs to the isolate.
// An index also outlives its object, which the runtime evicts after a few idle seconds.
let indexes: IndexCache | undefined;

/** This isolate's indexes, by the names of their shards. */
export function indexesOf(env: Env): IndexCache {
  const fallback = isLocal(env) ? LOCAL_MEMORY_MB : CLOUDFLARE_MEMORY_MB;
  const megabytes = configOf(env).hash_lists.memory_mb ?? fallback;
  indexes ??= new IndexCache(new Kernel(kernelModule), megabytes * 2 ** 20);
  return indexes;
}
