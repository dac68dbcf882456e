import { floorTo, type GroupQuery } from "../index.ts";
import { Dictionary } from "./dictionary.ts";
import { packValues, pickValues } from "./packed-values.ts";
import { scratch } from "./scratch.ts";
import { type Dimension, type Segment, translate } from "./segment.ts";

// Each long loop has a function to itself. V8 compiles a loop while it runs, before the code after
// it has ever run, and would discard its work on reaching that code.

function stepsOf(times: Float64Array, start: number, end: number, interval: number): Int32Array {
  const steps = scratch(Int32Array, times.length);
  for (let i = 0; i < steps.length; i++)
    steps[i] = (Math.min(Math.max(times[i] ?? 0, start), end) - start) / interval;
  return steps;
}

function markUsed(used: Uint8Array, codes: Int32Array, mask: Uint8Array): void {
  for (let i = 0; i < codes.length; i++) if (mask[i] !== 0) used[codes[i] ?? 0] = 1;
}

function appendDigit(numbers: Int32Array, digits: Int32Array, radix: number): void {
  for (let i = 0; i < numbers.length; i++)
    numbers[i] = (numbers[i] ?? 0) * radix + (digits[i] ?? 0);
}

/** Only the query's period has steps: a whole segment could have millions of short ones. */
function timeDimension(
  segment: Segment,
  { since, until }: GroupQuery,
  interval: number,
): Dimension {
  const start = floorTo(Math.max(segment.minTime, since), interval);
  const end = Math.min(segment.maxTime, until - 1);
  const length = Math.floor((end - start) / interval) + 1;
  return {
    values: packValues(Array.from({ length }, (_, step) => start + step * interval)),
    codes:
      length > 1
        ? stepsOf(segment.numbers("time"), start, end, interval)
        : scratch(Int32Array, segment.size),
  };
}

/** The parts of each event's key, in the order of `groupKeysOf`. */
export function keysIn(segment: Segment, query: GroupQuery): Dimension[] {
  const { by, interval } = query;
  const dimensions = by.map((name) => segment.dimension(name));
  return interval ? [timeDimension(segment, query, interval), ...dimensions] : dimensions;
}

/** Each selected row's code in `dictionary`. A value is looked up once, however many rows have it. */
function recode(
  dictionary: Dictionary,
  { values, codes }: Dimension,
  mask: Uint8Array,
): Int32Array {
  const wanted = scratch(Uint8Array, values.count);
  markUsed(wanted, codes, mask);
  if (dictionary.count > 0) return translate(codes, dictionary.codesOf(values, wanted));
  // A segment's values are distinct, so the first need no hashing.
  if (!wanted.includes(0)) {
    dictionary.adopt(values);
    return codes;
  }
  const renumbered = scratch(Int32Array, values.count);
  dictionary.adopt(pickValues(values, wanted, renumbered));
  return translate(codes, renumbered);
}

/** With up to this many possible tuples, each is looked up once and then found in an array. */
const MAX_DENSE_TUPLES = 1 << 16;

/** The code in `tuples` of each selected row. A column's items are below its radix. */
function tupleCodes(
  tuples: Dictionary,
  columns: Int32Array[],
  radices: number[],
  mask: Uint8Array,
): Int32Array {
  const tuple = new Int32Array(columns.length);
  const lookUp = (row: number) => {
    for (let part = 0; part < tuple.length; part++) tuple[part] = columns[part]?.[row] ?? 0;
    return tuples.codeOf(tuple, 0, tuple.length);
  };
  const codes = scratch(Int32Array, mask.length);
  const possible = radices.reduce((product, radix) => product * radix, 1);
  if (possible === 1) return codes.fill(lookUp(mask.indexOf(1)));
  if (possible > MAX_DENSE_TUPLES) {
    for (let i = 0; i < codes.length; i++) if (mask[i] !== 0) codes[i] = lookUp(i);
    return codes;
  }
  for (const [part, column] of columns.entries()) appendDigit(codes, column, radices[part] ?? 1);
  const known = scratch(Int32Array, possible).fill(-1);
  for (let i = 0; i < codes.length; i++) {
    const cell = codes[i] ?? 0;
    if (mask[i] !== 0 && known[cell] === -1) known[cell] = lookUp(i);
    codes[i] = Math.max(known[cell] ?? 0, 0);
  }
  return codes;
}

/** Numbers a query's groups. A key of several parts is the tuple of their codes. */
export class GroupKeys {
  readonly #parts: Dictionary[];
  readonly #tuples = new Dictionary();

  constructor(parts: number) {
    this.#parts = Array.from({ length: parts }, () => new Dictionary());
  }

  get count(): number {
    return (this.#onlyPart() ?? this.#tuples).count;
  }

  get bytes(): number {
    return this.#parts.reduce((sum, part) => sum + part.bytes, this.#tuples.bytes);
  }

  /** The group of each row that `mask` selects, of which there must be one. The others get any. */
  groupsOf(keys: Dimension[], mask: Uint8Array): Int32Array {
    const columns = this.#parts.map((part, i) => recode(part, keys[i] as Dimension, mask));
    if (columns[0] && this.#onlyPart()) return columns[0];
    const radices = this.#parts.map((part) => part.count);
    return tupleCodes(this.#tuples, columns, radices, mask);
  }

  /** The parts of every key, with a row for each group. */
  toDimensions(): Dimension[] {
    const { words } = this.#tuples.values;
    const width = this.#parts.length;
    return this.#parts.map(({ values }, part) => {
      const codes = new Int32Array(this.count);
      for (let group = 0; group < codes.length; group++)
        codes[group] = width === 1 ? group : (words[group * width + part] ?? 0);
      return { values, codes };
    });
  }

  #onlyPart(): Dictionary | undefined {
    return this.#parts.length === 1 ? this.#parts[0] : undefined;
  }
}
