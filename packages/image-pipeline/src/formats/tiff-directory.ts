/** The directories of tagged fields that TIFF, EXIF and a JPEG's index of pictures are made of. */

import { bigEndian, concat, latin1, type Piece, Reader, startsWith } from "../bytes.ts";
import { checkParts } from "./format.ts";

export const TYPES = { ascii: 2, short: 3, long: 4, bytes: 7, fraction: 10 };
/** Bytes in one value, by type. */
const SIZES = [0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8];
const BIG_TIFF = 43;

/** Damage in a directory hides the fields affected, and no more. */
export class Directory {
  readonly order: "big" | "little";
  /** Where the offset of the next directory is written. */
  readonly link: number;
  readonly #data: Uint8Array;
  /** Of counts and offsets. */
  readonly #wordSize: number;
  readonly #entries = new Map<number, number>();

  /** The directory at `start`; by default, the first of a TIFF structure. */
  constructor(data: Uint8Array, start?: number) {
    this.#data = data;
    this.order = startsWith(data, "II") ? "little" : "big";
    const word = this.#uint(2, 2) === BIG_TIFF ? 8 : 4;
    const [countSize, entrySize] = [word === 8 ? 8 : 2, 4 + 2 * word];
    const first = ((start ?? this.#uint(word, word)) || data.length) + countSize;
    const count = Math.min(this.#uint(first - countSize, countSize), 0xffff);
    this.#wordSize = word;
    this.link = first + count * entrySize;
    for (let at = first; at + entrySize <= Math.min(this.link, data.length); at += entrySize) {
      this.#entries.set(this.#uint(at, 2), at);
    }
  }

  next(): Directory {
    return new Directory(this.#data, this.#uint(this.link, this.#wordSize));
  }

  /** A view of the field's values, in the file's byte order. */
  bytes(tag: number): Uint8Array | undefined {
    const [at, word] = [this.#entries.get(tag), this.#wordSize];
    if (at === undefined) return undefined;
    const length = this.#sizeOf(tag) * this.#uint(at + 4, word);
    const start = length <= word ? at + 4 + word : this.#uint(at + 4 + word, word);
    const isInside = length > 0 && start + length <= this.#data.length;
    return isInside ? this.#data.subarray(start, start + length) : undefined;
  }

  number(tag: number): number | undefined {
    const bytes = this.bytes(tag);
    return bytes && new Reader(bytes, this.order).uint(this.#sizeOf(tag));
  }

  numbers(tag: number): number[] {
    const [values, size] = [
      new Reader(this.bytes(tag) ?? new Uint8Array(), this.order),
      this.#sizeOf(tag),
    ];
    const length = size && values.remaining / size;
    checkParts(length);
    return Array.from({ length }, () => values.uint(size));
  }

  #sizeOf(tag: number): number {
    return SIZES[this.#uint((this.#entries.get(tag) ?? this.#data.length) + 2, 2)] ?? 0;
  }

  #uint(offset: number, size: number): number {
    return offset + size > this.#data.length
      ? 0
      : new Reader(this.#data, this.order, offset).uint(size);
  }
}

/** Big-endian. A field without a value is left out. */
export type Field = [tag: number, type: number, value: Piece | undefined];

export const TIFF_HEADER = concat([latin1("MM\0*"), bigEndian(8, 4)]);

/** A directory that will lie at `start`, followed by the values that do not fit in it. */
export function writeDirectory(fields: Field[], start: number): Uint8Array {
  const present = fields.filter(([, , value]) => value);
  const values: Piece[] = [];
  let end = start + 6 + 12 * present.length;
  const entries = present.flatMap(([tag, type, value = []]) => {
    const head = [
      bigEndian(tag, 2),
      bigEndian(type, 2),
      bigEndian(value.length / (SIZES[type] ?? 1), 4),
    ];
    if (value.length <= 4) return [...head, value, new Uint8Array(4 - value.length)];
    const offset = bigEndian(end, 4);
    values.push(value, new Uint8Array(value.length % 2));
    end += value.length + (value.length % 2);
    return [...head, offset];
  });
  return concat([bigEndian(present.length, 2), ...entries, bigEndian(0, 4), ...values]);
}
