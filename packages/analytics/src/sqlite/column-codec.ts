import { scratch } from "./scratch.ts";
import type { Dimension } from "./segment.ts";

/** A column as SQLite holds it. The width of an item is `data`'s length over the segment's size. */
export type StoredColumn = {
  /** How many values a dimension has, or the number that a measure's items are offsets from. */
  header: number;
  /** A dimension's packed values. */
  dictionary: ArrayBuffer;
  data: ArrayBuffer;
};

/** The narrowest array that holds whole numbers up to `max`. All zeros take no room. */
function pack(items: Int32Array | Float64Array, max: number): ArrayBuffer {
  if (max === 0) return new ArrayBuffer(0);
  if (max < 2 ** 8) return new Uint8Array(items).buffer;
  if (max < 2 ** 16) return new Uint16Array(items).buffer;
  if (max < 2 ** 32) return new Uint32Array(items).buffer;
  return new Float64Array(items).buffer;
}

// Widening on read gives every scan loop one array type, which V8 compiles to plain loads.
function unpackInto<T extends Int32Array | Float64Array>(target: T, data: ArrayBuffer): T {
  const width = data.byteLength / target.length;
  if (width === 1) target.set(new Uint8Array(data));
  else if (width === 2) target.set(new Uint16Array(data));
  else if (width === 4) target.set(new Uint32Array(data));
  else if (width === 8) target.set(new Float64Array(data));
  else if (width !== 0) throw new Error(`A stored column has items of ${width} bytes`);
  return target;
}

export function encodeDimension({ values, codes }: Dimension): StoredColumn {
  return {
    header: values.count,
    dictionary: new Int32Array(values.words).buffer,
    data: pack(codes, values.count - 1),
  };
}

export function decodeDimension(
  { header, dictionary, data }: StoredColumn,
  size: number,
): Dimension {
  return {
    values: { count: header, words: new Int32Array(dictionary) },
    codes: unpackInto(scratch(Int32Array, size), data),
  };
}

/** Items count from one below the least value, which leaves zero to mean absent. */
export function encodeNumbers(numbers: Float64Array): StoredColumn {
  let min = Number.MAX_SAFE_INTEGER;
  for (let i = 0; i < numbers.length; i++) {
    const value = numbers[i] ?? Number.NaN;
    if (value < min) min = value;
  }
  const base = min - 1;
  const offsets = scratch(Float64Array, numbers.length);
  let max = 0;
  for (let i = 0; i < numbers.length; i++) {
    const offset = (numbers[i] ?? Number.NaN) - base || 0;
    offsets[i] = offset;
    if (offset > max) max = offset;
  }
  return { header: base, dictionary: new ArrayBuffer(0), data: pack(offsets, max) };
}

/** A look-up in place of a branch, which absent values at random would make unpredictable. */
const NAN_IF_ONE = Float64Array.of(0, Number.NaN);

export function decodeNumbers({ header: base, data }: StoredColumn, size: number): Float64Array {
  const numbers = unpackInto(scratch(Float64Array, size), data);
  for (let i = 0; i < size; i++) {
    const offset = numbers[i] ?? 0;
    numbers[i] = base + offset + (NAN_IF_ONE[+(offset === 0)] ?? 0);
  }
  return numbers;
}
