import {
  datasets,
  fullOrderOf,
  type GroupQuery,
  groupKeysOf,
  type Row,
  type Value,
} from "../index.ts";
import { GroupKeys, keysIn } from "./group-keys.ts";
import { compileFilter, compileSelection, intersect, type Masker } from "./mask.ts";
import { comparatorFor, firstOf } from "./order.ts";
import { scratch, withScratch } from "./scratch.ts";
import { cached, type Dimension, type Segment, valuesOf } from "./segment.ts";
import { keepSlice, type Slice } from "./slices.ts";
import {
  addEvents,
  addTally,
  emptyTally,
  finish,
  specsOf,
  type Tally,
  type TallySpec,
} from "./tally.ts";

/** One shard's share of an answer. */
export interface PartialGroups {
  count: number;
  keys: Dimension[];
  tallies: Tally[];
}

const BYTES_PER_CELL = 24;

/** The running answer to a group query. A shard fills it from segments, the caller from shards. */
export class GroupTable {
  readonly #query: GroupQuery;
  readonly #slice: Slice;
  readonly #select: Masker;
  readonly #keys: GroupKeys;
  readonly #tallies = new Map<
    string,
    { spec: TallySpec; where: Masker | undefined; tally: Tally }
  >();

  constructor(query: GroupQuery, slice: Slice) {
    this.#query = query;
    this.#slice = slice;
    this.#keys = new GroupKeys(groupKeysOf(query).length);
    this.#select = compileSelection(query);
    for (const spec of Object.values(query.metrics).flatMap(specsOf)) {
      const where = spec.where && compileFilter(datasets[query.dataset], spec.where);
      this.#tallies.set(JSON.stringify(spec), { spec, where, tally: emptyTally() });
    }
  }

  /** An estimate of the memory held. */
  get bytes(): number {
    let bytes = this.#keys.bytes;
    for (const { tally } of this.#tallies.values()) {
      bytes += tally.totals.byteLength + tally.cells.size * BYTES_PER_CELL;
    }
    return bytes;
  }

  addSegment(segment: Segment): void {
    withScratch(() => this.#addSegment(cached(segment)));
  }

  addPartial(partial: PartialGroups): void {
    withScratch(() => this.#addPartial(partial));
  }

  toPartial(): PartialGroups {
    return {
      count: this.#keys.count,
      keys: this.#keys.toDimensions(),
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
    return firstOf(Array(this.#keys.count).keys(), this.#query.limit, compare).map((group) =>
      Object.fromEntries([...readers].map(([name, read]) => [name, read(group)])),
    );
  }

  #addSegment(segment: Segment): void {
    const mask = this.#select(segment);
    if (!mask.includes(1)) return;
    const keys = keysIn(segment, this.#query);
    keepSlice(mask, keys, this.#slice);
    if (!mask.includes(1)) return;
    const groupOf = this.#keys.groupsOf(keys, mask);
    const groups = this.#keys.count;
    const isWhole = !mask.includes(0);
    for (const { spec, where, tally } of this.#tallies.values()) {
      const counted = where?.(segment) ?? mask;
      if (where && !isWhole) intersect(counted, mask);
      addEvents(tally, spec, { segment, groupOf, groups, mask: counted });
    }
  }

  #addPartial({ count, keys, tallies }: PartialGroups): void {
    if (count === 0) return;
    const groupOf = this.#keys.groupsOf(keys, scratch(Uint8Array, count).fill(1));
    for (const [position, { spec, tally }] of [...this.#tallies.values()].entries()) {
      addTally(tally, spec, tallies[position] ?? emptyTally(), {
        groupOf,
        groups: this.#keys.count,
      });
    }
  }

  #readers(): Map<string, (group: number) => Value> {
    const readers = new Map<string, (group: number) => Value>();
    const names = groupKeysOf(this.#query);
    for (const [position, key] of this.#keys.toDimensions().entries()) {
      const name = names[position] ?? "";
      const values = valuesOf(datasets[this.#query.dataset], name, key);
      readers.set(name, (group) => values[key.codes[group] ?? 0] ?? null);
    }
    const tallyOf = (spec: TallySpec) =>
      this.#tallies.get(JSON.stringify(spec))?.tally ?? emptyTally();
    for (const [name, metric] of Object.entries(this.#query.metrics)) {
      const values = finish(metric, tallyOf, this.#keys.count);
      readers.set(name, (group) => (Number.isNaN(values[group]) ? null : (values[group] ?? null)));
    }
    return readers;
  }
}
