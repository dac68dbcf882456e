import { waitUntil } from "cloudflare:workers";
import type { Config } from "@selvedge/config";
import { DEFAULT_CACHE_SETTINGS, EMPTY_PURGE_LOG, PurgeIndex } from "@selvedge/http-cache";
import { type Answer, Cache, type Store } from "@selvedge/http-cache/engine";
import { CacheApiStore, DiskStore, MemoryTier } from "@selvedge/http-cache/stores";
import type { Env } from "./env.ts";
import { bodyMemory } from "./memory.ts";
import type { Visit } from "./visit.ts";

/**
 * Names a response's bytes, if they are those of a stored entry. A stage that changes the body
 * must change this too. It is removed before the response leaves.
 */
export const BODY_ID_HEADER = "selvedge-body";

/** The gateways of one server tell each other of invalidations, so this is only a backstop. */
const DISK_MEMORY_MS = 60_000;
/** Isolates on Cloudflare cannot, and so trust their memory for a second. */
const CACHE_API_MEMORY = { bytes: 8 * 2 ** 20, maxAgeMs: 1000 };
const KEEP_FOR_GOOD = "public, max-age=31536000";
const MAKER_TIMEOUT_MS = 120_000;
const NO_PURGES = new PurgeIndex(EMPTY_PURGE_LOG);
const NO_FIELDS = new Headers();

const now = () => Date.now();
let own: Cache | undefined;
let upper: Cache | undefined;

/** This isolate's cache. The upper tier has another, as it may share an isolate with a lower one. */
export function cacheOf(visit: Pick<Visit, "env" | "config" | "isUpperTier">): Cache {
  if (visit.isUpperTier) {
    upper ??= new Cache(cacheApiStore("selvedge-upper"), now, bodyMemory);
    return upper;
  }
  own ??= new Cache(storeOf(visit.env, visit.config), now, bodyMemory);
  return own;
}

function cacheApiStore(name: string): Store {
  return new MemoryTier(new CacheApiStore(caches, name), now, CACHE_API_MEMORY);
}

function storeOf({ CACHE_FILES: files, CACHE_KEEPER: keeper }: Env, config: Config): Store {
  if (!files || !keeper) return cacheApiStore("selvedge");
  const memory = { bytes: config.cache_memory_mb * 1e6, maxAgeMs: DISK_MEMORY_MS };
  return new MemoryTier(new DiskStore({ files, keeper, waitUntil }), now, memory);
}

/** An ID for an answer's bytes, if they are likely to be served again. */
export function bodyIdOf({ entry, upstream }: Answer): string | undefined {
  return entry && (entry.response.ttl > 0 || upstream?.status === 304) ? entry.id : undefined;
}

/**
 * Makes something from a stored body once, and keeps it in the cache. The key must hold the body's
 * ID, so that the result can never be out of date. One with `Cache-Control: no-store` is not kept.
 */
export function memoize(visit: Visit, key: string, make: () => Promise<Response>): Promise<Answer> {
  const { url, ctx } = visit;
  return cacheOf(visit).fetch({
    settings: DEFAULT_CACHE_SETTINGS,
    overrides: {},
    method: "GET",
    host: url.hostname,
    request: { url, headers: NO_FIELDS },
    fields: NO_FIELDS,
    key,
    variant: "",
    urls: [],
    madeFrom: [],
    isLikelyStorable: true,
    purges: NO_PURGES,
    readTimeoutMs: MAKER_TIMEOUT_MS,
    async upstream() {
      const response = await make();
      const { headers } = response;
      if (!headers.has("cache-control")) headers.set("cache-control", KEEP_FOR_GOOD);
      return { response };
    },
    waitUntil: (work) => ctx.waitUntil(work),
  });
}
