import { waitUntil } from "cloudflare:workers";
import { purgeLog } from "@selvedge/contract/cache";
import type { ZoneSnapshot } from "@selvedge/contract/snapshot";
import {
  DEFAULT_CACHE_SETTINGS,
  EMPTY_PURGE_LOG,
  PurgeIndex,
  type PurgeLog,
} from "@selvedge/http-cache";
import { type Answer, Cache, type Lookup, type Store } from "@selvedge/http-cache/engine";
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
  const { env, config } = visit;
  if (visit.isUpperTier) {
    upper ??= cacheOver(new CacheApiStore(caches, "selvedge-upper"), CACHE_API_MEMORY);
    return upper;
  }
  own ??= cacheOver(
    storeOf(env),
    env.CACHE_FILES
      ? { bytes: config.cache_memory_mb * 1e6, maxAgeMs: DISK_MEMORY_MS }
      : CACHE_API_MEMORY,
  );
  return own;
}

function cacheOver(store: Store, memory: typeof CACHE_API_MEMORY): Cache {
  return new Cache(new MemoryTier(store, now, memory), now, bodyMemory);
}

function storeOf({ CACHE_FILES: files, CACHE_KEEPER: keeper }: Env): Store {
  return files && keeper
    ? new DiskStore({ files, keeper, waitUntil })
    : new CacheApiStore(caches, "selvedge");
}

const indexes = new WeakMap<PurgeLog, PurgeIndex>();

export function purgesOf(zone: ZoneSnapshot): PurgeIndex {
  const log = zone.read(purgeLog);
  const index = indexes.get(log) ?? new PurgeIndex(log);
  indexes.set(log, index);
  return index;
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
  return cacheOf(visit).fetch(ownLookup(visit, key, make));
}

/** The ID of one small entry, which a purge of `url` ends. No memory hides a store that fails. */
export async function probeCache(visit: Visit, url: string): Promise<string> {
  const { body } = await new Cache(storeOf(visit.env), now, bodyMemory).fetch({
    ...ownLookup(visit, `probe ${url}`, async () => new Response(crypto.randomUUID())),
    urls: [url],
    purges: purgesOf(visit.zone),
  });
  return new Response(body.open()).text();
}

function ownLookup({ url, ctx }: Visit, key: string, make: () => Promise<Response>): Lookup {
  return {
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
  };
}
