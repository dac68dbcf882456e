import type { Key } from "../engine/store.ts";
import { digestOf } from "./format.ts";
import { HttpStore } from "./http-store.ts";

const MAX_TTL = 2 * 31_536_000;

/**
 * The Cache API knows no Vary, refuses many statuses and drops what is stale, so it only holds
 * bytes for us, each as a 200 with a long TTL.
 */
export class CacheApiStore extends HttpStore {
  readonly #caches: CacheStorage;
  readonly #name: string;
  #cache: Cache | undefined;

  constructor(caches: CacheStorage, name: string) {
    super();
    this.#caches = caches;
    this.#name = name;
  }

  async delete(key: Key): Promise<void> {
    await (await this.#open()).delete(urlOf(key));
  }

  protected async read(key: Key, headers?: HeadersInit): Promise<Response | undefined> {
    return (await this.#open()).match(headers ? new Request(urlOf(key), { headers }) : urlOf(key));
  }

  protected async write(key: Key, body: BodyInit, keepUntil: number): Promise<void> {
    const ttl = Math.min(Math.ceil((keepUntil - Date.now()) / 1000), MAX_TTL);
    const headers = { "cache-control": `max-age=${ttl}` };
    await (await this.#open()).put(urlOf(key), new Response(body, { headers }));
  }

  async #open(): Promise<Cache> {
    this.#cache ??= await this.#caches.open(this.#name);
    return this.#cache;
  }
}

/** In the path, because a zone's cache settings can drop a key's query. */
function urlOf(key: Key): string {
  return `https://${key.host}/_edge/cache/${digestOf(key.name)}`;
}
