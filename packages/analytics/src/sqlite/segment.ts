import { absentValueOf, type ColumnBatch, type Dataset, datasets, fieldOf } from "../index.ts";
import { Dictionary } from "./dictionary.ts";
import { type PackedValues, packValues, unpackValues } from "./packed-values.ts";
import { scratch } from "./scratch.ts";

export type Key = string | number;

/** A dimension: each distinct value once, and for each event its index among them. */
export interface Dimension {
  values: PackedValues;
  codes: Int32Array;
}

/** A run of events held by column. A column is read each time that it is asked for. */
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
  return {
    values: packValues([absentValueOf(fieldOf(dataset, name)) ?? 0]),
    codes: scratch(Int32Array, size),
  };
}

function memoized<T>(load: (name: string) => T): (name: string) => T {
  const loaded = new Map<string, T>();
  return (name) => {
    const column = loaded.get(name) ?? load(name);
    loaded.set(name, column);
    return column;
  };
}

/** The segment, reading each column only once. */
export function cached(segment: Segment): Segment {
  return { ...segment, dimension: memoized(segment.dimension), numbers: memoized(segment.numbers) };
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
      const known = new Map<Key, number>();
      const codes = (column as Key[]).map((value) => {
        if (!known.has(value)) known.set(value, known.size);
        return known.get(value) ?? 0;
      });
      staged.dimensions[name] = { values: [...known.keys()], codes: known.size > 1 ? codes : [] };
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
      const codes = scratch(Int32Array, size);
      codes.set(staged.codes);
      return { values: packValues(staged.values), codes };
    },
    numbers(name) {
      const staged = numbers[name] ?? [];
      const column = scratch(Float64Array, size);
      for (let i = 0; i < size; i++) column[i] = staged[i] ?? Number.NaN;
      return column;
    },
  };
}

/** Each code's entry in a table. */
export function translate(codes: Int32Array, table: Int32Array): Int32Array {
  const translated = scratch(Int32Array, codes.length);
  for (let i = 0; i < codes.length; i++) translated[i] = table[codes[i] ?? 0] ?? 0;
  return translated;
}

/** Several segments as one, in order. */
export function concat(parts: Segment[]): Segment {
  const size = parts.reduce((total, part) => total + part.size, 0);
  return {
    size,
    minTime: Math.min(...parts.map((part) => part.minTime)),
    maxTime: Math.max(...parts.map((part) => part.maxTime)),
    dimension(name) {
      const dictionary = new Dictionary();
      const merged = scratch(Int32Array, size);
      let offset = 0;
      for (const part of parts) {
        const { values, codes } = part.dimension(name);
        merged.set(translate(codes, dictionary.codesOf(values)), offset);
        offset += part.size;
      }
      return { values: dictionary.values, codes: merged };
    },
    numbers(name) {
      const merged = scratch(Float64Array, size);
      let offset = 0;
      for (const part of parts) {
        merged.set(part.numbers(name), offset);
        offset += part.size;
      }
      return merged;
    },
  };
}

/** A dimension's values by code: text, or numbers for a field that is not text. */
export function valuesOf(dataset: Dataset, name: string, { values }: Dimension): Key[] {
  const texts = unpackValues(values);
  return fieldOf(dataset, name).kind === "text" ? texts : texts.map(Number);
}

/** Reads one field of the event at an index. */
export function readerOf(
  dataset: Dataset,
  segment: Segment,
  name: string,
): (index: number) => Key | null {
  if (isDimension(dataset, name)) {
    const dimension = segment.dimension(name);
    const values = valuesOf(dataset, name, dimension);
    return (index) => values[dimension.codes[index] ?? 0] ?? null;
  }
  const numbers = segment.numbers(name);
  return (index) => (Number.isNaN(numbers[index]) ? null : (numbers[index] ?? null));
}
