import { DurableObject } from "cloudflare:workers";
import type { HashMatch, Selection } from "@selvedge/contract/matcher";
import {
  type Entries,
  editOfVariant,
  type HashIndex,
  pickEntries,
  placesOf,
  SHARD_HASHES,
  VARIANTS,
} from "@selvedge/hash-match";
import { log } from "@selvedge/platform";
import type { Env } from "./env.ts";
import { indexesOf } from "./indexes.ts";
import { type ShardState, ShardStore } from "./shard-store.ts";

const EXPORT_PAGE = 4096;

export interface Counts {
  count: number;
  with_variants: number;
}

export interface SearchOptions {
  threshold: number;
  variants: boolean;
}

/**
 * One run of a list's hashes, in the order they were added.
 *
 * Methods take `floor`, the length that the catalog knows this shard to have reached, so that a
 * shard whose storage is lost fails rather than finds nothing. They are synchronous: nothing
 * can come between a change on disk and the same change in memory.
 */
export class Shard extends DurableObject<Env> {
  readonly #id = this.ctx.id.name ?? this.ctx.id.toString();
  readonly #store = new ShardStore(this.ctx.storage);
  readonly #indexes = indexesOf(this.env);

  count(floor: number): Counts {
    return { count: this.#state(floor).count, with_variants: this.#store.countPictures() };
  }

  holds(floor: number, hashes: Uint8Array): boolean[] {
    return this.#open(floor)
      .find(hashes)
      .map((position) => position !== null);
  }

  /** Those of `hashes` that are stored without variants, each with its index among them. */
  withoutVariants(floor: number, hashes: Uint8Array) {
    return this.#open(floor)
      .find(hashes)
      .flatMap((position, at) => {
        if (position === null || this.#store.hasVariants(position)) return [];
        return { at, position, label: this.#store.entriesAt([position])[0]?.label ?? null };
      });
  }

  /** Stores the entries that are new, while there is room. `left` indexes the new ones after that. */
  append(floor: number, entries: Entries): { added: number; left: number[]; length: number } {
    const sizeOf = (at: number) => (entries.variants?.has(at) ? 1 + VARIANTS : 1);
    let room = SHARD_HASHES - this.#state(floor).length;
    const index = this.#open(floor, Math.min(room, placesOf(entries)));
    const left = index.find(entries.hashes).flatMap((found, at) => {
      const isHeld = found !== null && (sizeOf(at) === 1 || this.#store.hasVariants(found));
      return isHeld ? [] : at;
    });
    let added = 0;
    for (const at of left) {
      if (sizeOf(at) > room) break;
      room -= sizeOf(at);
      added++;
    }
    const fitting = pickEntries(entries, left.splice(0, added));
    // A picture is never split between shards, so one that does not fit leaves the rest empty.
    const padding = left.length > 0 ? room : 0;
    if (added + padding > 0) {
      this.#store.append(fitting, padding);
      this.#store.load(index);
      this.#indexes.advance(this.#id, this.#store.state().revision);
    }
    return { added, left, length: index.length };
  }

  remove(floor: number, { hashes, labels }: Selection): number {
    let removed = this.removeAt(floor, this.#store.positionsOf(labels));
    // A crash while an entry gains its variants can leave its hash stored twice.
    for (;;) {
      const found = new Set(this.#open(floor).find(hashes));
      const more = this.removeAt(
        floor,
        [...found].filter((position) => position !== null),
      );
      if (more === 0) return removed;
      removed += more;
    }
  }

  removeAt(floor: number, entries: number[]): number {
    if (entries.length === 0) return 0;
    const index = this.#open(floor);
    for (const position of this.#store.remove(entries)) index.remove(position);
    this.#indexes.advance(this.#id, this.#store.state().revision);
    return entries.length;
  }

  match(floor: number, queries: Uint8Array, options: SearchOptions): (HashMatch | null)[] {
    const nearest = this.#open(floor).nearest(queries, options.threshold, options);
    const entries = this.#store.entriesAt(nearest.flatMap((it) => it?.position ?? [])).values();
    return nearest.map((found) => {
      const owner = found && entries.next().value;
      if (!found || !owner) return null;
      const variant = found.position - owner.entry - 1;
      return {
        label: owner.label,
        distance: Math.sqrt(found.squaredDistance),
        squared_distance: found.squaredDistance,
        ...(variant >= 0 && { edits: [editOfVariant(variant)] }),
      };
    });
  }

  /** Some entries from position `first` on, and the position after them. */
  read(floor: number, first: number): Entries & { end: number } {
    this.#state(floor);
    return this.#store.read(first, EXPORT_PAGE);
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
      if (length > 0) log("info", "hash_shard.loaded", { shard: this.#id, length });
    };
    return this.#indexes.open({ id: this.#id, revision, length, load }, growth);
  }
}
