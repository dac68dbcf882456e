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
import { groupEvents } from "./group-events.ts";
import { KeyIndex, partOf } from "./key-index.ts";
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

/** The running answer to a group query. A shard fills it from segments, the caller from shards. */
export class GroupTable {
  readonly #query: GroupQuery;
  readonly #slice: Slice;
  readonly #select: Masker;
  readonly #index = new KeyIndex();
  readonly #tallies = new Map<
    string,
    { spec: TallySpec; where: Masker | undefined; tally: Tally }
  >();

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
    let bytes = this.#index.characters + this.#index.keys.length * BYTES_PER_GROUP;
    for (const { tally } of this.#tallies.values()) {
      bytes += tally.totals.byteLength + tally.cells.size * BYTES_PER_CELL;
    }
    return bytes;
  }

  addSegment(segment: Segment): void {
    const mask = this.#select(segment);
    if (!mask.includes(1)) return;
    const { index, count } = this.#slice;
    const groupFor = this.#index.nextSource();
    const groupOf = groupEvents(segment, this.#query, mask, (key) =>
      count === 1 || hashOf(String(key)) % count === index ? groupFor(key) : -1,
    );
    const groups = this.#index.keys.length;
    for (const { spec, where, tally } of this.#tallies.values()) {
      addEvents(tally, spec, { segment, groupOf, groups, mask: where?.(segment) ?? mask });
    }
  }

  addPartial({ keys, tallies }: PartialGroups): void {
    const groupOf = new Int32Array(keys.map(this.#index.nextSource()));
    for (const [position, { tally }] of [...this.#tallies.values()].entries()) {
      addTally(tally, tallies[position] ?? emptyTally(), groupOf, this.#index.keys.length);
    }
  }

  toPartial(): PartialGroups {
    return {
      keys: this.#index.keys,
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
    return firstOf(this.#index.keys.keys(), this.#query.limit, compare).map((group) =>
      Object.fromEntries([...readers].map(([name, read]) => [name, read(group)])),
    );
  }

  #readers(): Map<string, (group: number) => Value> {
    const readers = new Map<string, (group: number) => Value>();
    const { keys } = this.#index;
    for (const [position, name] of groupKeysOf(this.#query).entries()) {
      const convert =
        fieldOf(datasets[this.#query.dataset], name).kind === "text" ? String : Number;
      readers.set(name, (group) => convert(partOf(keys[group] ?? "", position)));
    }
    const tallyOf = (spec: TallySpec) =>
      this.#tallies.get(JSON.stringify(spec))?.tally ?? emptyTally();
    for (const [name, metric] of Object.entries(this.#query.metrics)) {
      const values = finish(metric, tallyOf, keys.length);
      readers.set(name, (group) => (Number.isNaN(values[group]) ? null : (values[group] ?? null)));
    }
    return readers;
  }
}
