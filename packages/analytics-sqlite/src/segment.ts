import {
  absentValueOf,
  type ColumnBatch,
  type Dataset,
  datasets,
  fieldOf,
} from "@selvedge/analytics";

export type Key = string | number;

/** A dimension: each distinct value once, and for each event its index among them. */
export interface Dimension {
  values: Key[];
  codes: Int32Array;
}

/** A run of events held by column. A column costs nothing until it is asked for. */
export interface Segment {
  size: number;
  minTime: number;
  maxTime: number;
  dimension(name: string): Dimension;
  /** A measure or `time`, with NaN where absent. */
  numbers(name: string): Float64Array;
}

export function isDimension(dataset: Dataset, name: string): boolean {
  return name !== "time" && fieldOf(dataset, name).kind !== "measure";
}

/** The column of a field that was defined after a segment was written. */
export function absentDimension(dataset: Dataset, name: string, size: number): Dimension {
  return { values: [absentValueOf(fieldOf(dataset, name)) ?? 0], codes: new Int32Array(size) };
}

export function memoized<T>(load: (name: string) => T): (name: string) => T {
  const loaded = new Map<string, T>();
  return (name) => {
    const column = loaded.get(name) ?? load(name);
    loaded.set(name, column);
    return column;
  };
}

class Dictionary {
  readonly values: Key[] = [];
  readonly #codes = new Map<Key, number>();

  codeOf(value: Key): number {
    let code = this.#codes.get(value);
    if (code === undefined) {
      code = this.values.push(value) - 1;
      this.#codes.set(value, code);
    }
    return code;
  }
}

/** A batch as it waits for compaction: JSON, with its dimensions already dictionary-coded. */
export interface StagedBatch {
  dimensions: Record<string, { values: Key[]; codes: number[] }>;
  numbers: { time: number[] } & Record<string, (number | null)[]>;
}

export function stage({ dataset, columns }: ColumnBatch): StagedBatch {
  const staged: StagedBatch = { dimensions: {}, numbers: { time: columns.time } };
  for (const [name, column] of Object.entries(columns)) {
    if (isDimension(datasets[dataset], name)) {
      const dictionary = new Dictionary();
      const codes = (column as Key[]).map((value) => dictionary.codeOf(value));
      staged.dimensions[name] = {
        values: dictionary.values,
        codes: dictionary.values.length > 1 ? codes : [],
      };
    } else if (column.some((value) => value !== null)) {
      staged.numbers[name] = column as (number | null)[];
    }
  }
  return staged;
}

export function stagedSegment(dataset: Dataset, { dimensions, numbers }: StagedBatch): Segment {
  const size = numbers.time.length;
  return {
    size,
    minTime: numbers.time.reduce((a, b) => Math.min(a, b)),
    maxTime: numbers.time.reduce((a, b) => Math.max(a, b)),
    dimension(name) {
      const staged = dimensions[name];
      if (!staged) return absentDimension(dataset, name, size);
      const codes = new Int32Array(size);
      codes.set(staged.codes);
      return { values: staged.values, codes };
    },
    numbers(name) {
      const staged = numbers[name] ?? [];
      const column = new Float64Array(size);
      for (let i = 0; i < size; i++) column[i] = staged[i] ?? Number.NaN;
      return column;
    },
  };
}

/** Several segments as one, in order. */
export function concat(parts: Segment[]): Segment {
  const size = parts.reduce((total, part) => total + part.size, 0);
  return {
    size,
    minTime: Math.min(...parts.map((part) => part.minTime)),
    maxTime: Math.max(...parts.map((part) => part.maxTime)),
    dimension: memoized((name) => {
      const dictionary = new Dictionary();
      const merged = new Int32Array(size);
      let offset = 0;
      for (const part of parts) {
        const { values, codes } = part.dimension(name);
        const recoded = values.map((value) => dictionary.codeOf(value));
        for (let i = 0; i < codes.length; i++) merged[offset + i] = recoded[codes[i] ?? 0] ?? 0;
        offset += part.size;
      }
      return { values: dictionary.values, codes: merged };
    }),
    numbers: memoized((name) => {
      const merged = new Float64Array(size);
      let offset = 0;
      for (const part of parts) {
        merged.set(part.numbers(name), offset);
        offset += part.size;
      }
      return merged;
    }),
  };
}

/** Reads one field of the event at an index. */
export function readerOf(
  dataset: Dataset,
  segment: Segment,
  name: string,
): (index: number) => Key | null {
  if (isDimension(dataset, name)) {
    const { values, codes } = segment.dimension(name);
    return (index) => values[codes[index] ?? 0] ?? null;
  }
  const numbers = segment.numbers(name);
  return (index) => (Number.isNaN(numbers[index]) ? null : (numbers[index] ?? null));
}
