import {
  datasets,
  fieldOf,
  fullOrderOf,
  type GroupQuery,
  groupKeysOf,
  hashOf,
  type Row,
  type Value,
} from "@selvedge/analytics";
import { groupEvents, KEY_SEPARATOR } from "./group-events.ts";
import { compileFilter, compileSelection, type Masker } from "./mask.ts";
import { comparatorFor, firstOf } from "./order.ts";
import type { Key, Segment } from "./segment.ts";
import {
  addEvents,
  addTally,
  emptyTally,
  finish,
  specsOf,
  type Tally,
  type TallySpec,
} from "./tally.ts";

/** The groups whose key hashes to `index` out of `count`: a query too big for memory runs in these. */
export interface Slice {
  index: number;
  count: number;
}

/** One shard's share of an answer. */
export interface PartialGroups {
  keys: Key[];
  tallies: Tally[];
}

const BYTES_PER_GROUP = 48;
const BYTES_PER_CELL = 24;

function narrow(groupOf: Int32Array, mask: Uint8Array): Int32Array {
  const narrowed = new Int32Array(groupOf.length);
  // A mask of 0 makes all bits set, which is -1.
  for (let i = 0; i < narrowed.length; i++) narrowed[i] = (groupOf[i] ?? -1) | ((mask[i] ?? 0) - 1);
  return narrowed;
}

/** The running answer to a group query. A shard fills it from segments, the caller from shards. */
export class GroupTable {
  readonly #query: GroupQuery;
  readonly #slice: Slice;
  readonly #select: Masker;
  readonly #groups = new Map<Key, number>();
  readonly #tallies = new Map<
    string,
    { spec: TallySpec; where: Masker | undefined; tally: Tally }
  >();
  #keyBytes = 0;

  constructor(query: GroupQuery, slice: Slice) {
    this.#query = query;
    this.#slice = slice;
    this.#select = compileSelection(query);
    for (const spec of Object.values(query.metrics).flatMap(specsOf)) {
      const where = spec.where && compileFilter(datasets[query.dataset], spec.where);
      this.#tallies.set(JSON.stringify(spec), { spec, where, tally: emptyTally() });
    }
  }

  /** An estimate of the memory held. */
  get bytes(): number {
    let bytes = this.#keyBytes + this.#groups.size * BYTES_PER_GROUP;
    for (const { tally } of this.#tallies.values()) {
      bytes += tally.totals.byteLength + tally.cells.size * BYTES_PER_CELL;
    }
    return bytes;
  }

  addSegment(segment: Segment): void {
    const mask = this.#select(segment);
    if (!mask.includes(1)) return;
    const { index, count } = this.#slice;
    const groupOf = groupEvents(segment, this.#query, mask, (key) =>
      count === 1 || hashOf(String(key)) % count === index ? this.#groupFor(key) : -1,
    );
    for (const { spec, where, tally } of this.#tallies.values()) {
      addEvents(
        tally,
        spec,
        segment,
        where ? narrow(groupOf, where(segment)) : groupOf,
        this.#groups.size,
      );
    }
  }

  addPartial({ keys, tallies }: PartialGroups): void {
    const groupOf = Int32Array.from(keys.map((key) => this.#groupFor(key)));
    for (const [position, { tally }] of [...this.#tallies.values()].entries()) {
      addTally(tally, tallies[position] ?? emptyTally(), groupOf, this.#groups.size);
    }
  }

  toPartial(): PartialGroups {
    return {
      keys: [...this.#groups.keys()],
      tallies: [...this.#tallies.values()].map(({ tally }) => tally),
    };
  }

  /** The first rows in the query's order. Only those are ever built. */
  toRows(): Row[] {
    const readers = this.#readers();
    const compare = comparatorFor<number>(
      fullOrderOf(this.#query),
      (key) => readers.get(key) ?? (() => null),
    );
    return firstOf(this.#groups.values(), this.#query.limit, compare).map((group) =>
      Object.fromEntries([...readers].map(([name, read]) => [name, read(group)])),
    );
  }

  #readers(): Map<string, (group: number) => Value> {
    const readers = new Map<string, (group: number) => Value>();
    const keys = [...this.#groups.keys()];
    for (const [position, name] of groupKeysOf(this.#query).entries()) {
      const convert =
        fieldOf(datasets[this.#query.dataset], name).kind === "text" ? String : Number;
      readers.set(name, (group) => convert(String(keys[group]).split(KEY_SEPARATOR)[position]));
    }
    const tallyOf = (spec: TallySpec) =>
      this.#tallies.get(JSON.stringify(spec))?.tally ?? emptyTally();
    for (const [name, metric] of Object.entries(this.#query.metrics)) {
      const values = finish(metric, tallyOf, keys.length);
      readers.set(name, (group) => (Number.isNaN(values[group]) ? null : (values[group] ?? null)));
    }
    return readers;
  }

  #groupFor(key: Key): number {
    let group = this.#groups.get(key);
    if (group === undefined) {
      group = this.#groups.size;
      this.#groups.set(key, group);
      if (typeof key === "string") this.#keyBytes += key.length;
    }
    return group;
  }
}
