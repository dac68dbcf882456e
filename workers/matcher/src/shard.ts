import { DurableObject } from "cloudflare:workers";
import { configOf, isLocal } from "@selvedge/config";
import type { HashMatch, Selection } from "@selvedge/contract/matcher";
import {
  countHashes,
  type Entries,
  type HashIndex,
  IndexCache,
  Kernel,
  pickEntries,
  SHARD_HASHES,
} from "@selvedge/hash-match";
import { log } from "@selvedge/platform";
import kernelModule from "@selvedge/wasm/hash-match.wasm";
import type { Env } from "./env.ts";
import { type ShardState, ShardStore } from "./shard-store.ts";

/** Two full shards, which leaves a quarter of an isolate's 128 MB for requests. */
const CLOUDFLARE_MEMORY_MB = 88;
/** Locally all shards share one isolate, which has no limit. */
const LOCAL_MEMORY_MB = 2048;
const EXPORT_PAGE = 4096;

// Cloudflare may run any number of shards in one isolate, so the budget belongs to the isolate.
// An index also outlives its object, which the runtime evicts after a few idle seconds.
let indexes: IndexCache | undefined;

function indexesOf(env: Env): IndexCache {
  const fallback = isLocal(env) ? LOCAL_MEMORY_MB : CLOUDFLARE_MEMORY_MB;
  const megabytes = configOf(env).hash_lists.memory_mb ?? fallback;
  indexes ??= new IndexCache(new Kernel(kernelModule), megabytes * 2 ** 20);
  return indexes;
}

/**
 * One run of a list's hashes, in the order they were added.
 *
 * Methods take `floor`, the length that the catalog knows this shard to have reached, so that a
 * shard whose storage is lost fails rather than finds nothing. They are synchronous: nothing
 * can come between a change on disk and the same change in memory.
 */
export class Shard extends DurableObject<Env> {
  readonly #id = this.ctx.id.toString();
  readonly #store = new ShardStore(this.ctx.storage);
  readonly #indexes = indexesOf(this.env);

  count(floor: number): number {
    return this.#state(floor).count;
  }

  holds(floor: number, hashes: Uint8Array): boolean[] {
    return this.#open(floor)
      .find(hashes)
      .map((position) => position !== null);
  }

  /** Stores the entries that are new, while there is room. `left` indexes the new ones after that. */
  append(floor: number, entries: Entries): { added: number; left: number[]; length: number } {
    const room = SHARD_HASHES - this.#state(floor).length;
    const index = this.#open(floor, Math.min(room, entries.labels.length));
    const unheld = index.find(entries.hashes).flatMap((found, at) => (found === null ? at : []));
    const fitting = pickEntries(entries, unheld.slice(0, room));
    if (fitting.labels.length > 0) {
      const revision = this.#store.append(fitting);
      index.append(fitting.hashes);
      this.#indexes.advance(this.#id, revision);
    }
    return { added: fitting.labels.length, left: unheld.slice(room), length: index.length };
  }

  remove(floor: number, { hashes, labels }: Selection): number {
    const index = this.#open(floor);
    const selected = new Set([...index.find(hashes), ...this.#store.positionsOf(labels)]);
    const positions = [...selected].filter((position) => position !== null);
    if (positions.length > 0) {
      const revision = this.#store.remove(positions);
      for (const position of positions) index.remove(position);
      this.#indexes.advance(this.#id, revision);
    }
    return positions.length;
  }

  match(floor: number, queries: Uint8Array, threshold: number): (HashMatch | null)[] {
    const nearest = this.#open(floor).nearest(queries, threshold);
    const labels = this.#store.labels(nearest.flatMap((found) => found?.position ?? []));
    return nearest.map(
      (found) =>
        found && {
          label: labels.get(found.position) ?? null,
          distance: Math.sqrt(found.squaredDistance),
          squared_distance: found.squaredDistance,
        },
    );
  }

  /** Some entries from position `first` on, and the position after them. */
  read(floor: number, first: number): Entries & { end: number } {
    this.#state(floor);
    const { hashes, positions } = this.#store.read(first, EXPORT_PAGE);
    const labels = this.#store.labels(positions);
    const all = Array.from(
      { length: countHashes(hashes) },
      (_, at) => labels.get(first + at) ?? null,
    );
    const kept = positions.map((position) => position - first);
    return { ...pickEntries({ hashes, labels: all }, kept), end: first + all.length };
  }

  async destroy(): Promise<void> {
    this.#indexes.evict(this.#id);
    await this.ctx.storage.deleteAll();
  }

  #state(floor: number): ShardState {
    const state = this.#store.state();
    if (state.length < floor) {
      throw new Error(`Its storage has ${state.length} hashes, and at least ${floor} were written`);
    }
    return state;
  }

  #open(floor: number, growth = 0): HashIndex {
    const { length, revision } = this.#state(floor);
    const load = (index: HashIndex) => {
      this.#store.load(index);
      if (length > 0) log("info", "hash_shard.loaded", { shard: this.ctx.id.name, length });
    };
    return this.#indexes.open({ id: this.#id, revision, length, load }, growth);
  }
}
