import { ImageError } from "@selvedge/image-url";
import { MAX_RESULT_BYTES } from "./limits.ts";

export const corrupt = (reason: string, cause?: unknown) =>
  new ImageError("decodeFailed", `The image could not be decoded: ${reason}`, { cause });

export const unsupported = (kind: string) =>
  new ImageError("unsupportedFormat", `Not supported: ${kind}`);

export const tooLarge = (message: string) => new ImageError("imageTooLarge", message);

export function checkResultLength(length: number): void {
  if (length > MAX_RESULT_BYTES)
    throw tooLarge(`The result is over the limit of ${MAX_RESULT_BYTES / 1e6} MB`);
}

/** The offset and length of `part`, which is a view of `file`. */
export const rangeIn = (file: Uint8Array, part: Uint8Array) => [
  part.byteOffset - file.byteOffset,
  part.length,
];

/** One byte for each character, for tags and signatures. */
export const latin1 = (text: string) => Uint8Array.from(text, (char) => char.charCodeAt(0));

export const startsWith = (bytes: Uint8Array, prefix: string) =>
  String.fromCharCode(...bytes.subarray(0, prefix.length)) === prefix;

/** What follows `prefix`, if the bytes begin with it. */
export const after = (bytes: Uint8Array, prefix: string) =>
  startsWith(bytes, prefix) ? bytes.subarray(prefix.length) : undefined;

export type Piece = ArrayLike<number>;

export function concat(pieces: Piece[]): Uint8Array {
  const joined = new Uint8Array(pieces.reduce((sum, piece) => sum + piece.length, 0));
  let offset = 0;
  for (const piece of pieces) {
    joined.set(piece, offset);
    offset += piece.length;
  }
  return joined;
}

export const littleEndian = (value: number, size: number): number[] =>
  Array.from({ length: size }, (_, index) => Math.floor(value / 256 ** index) % 256);

export const bigEndian = (value: number, size: number) => littleEndian(value, size).reverse();

/** Reads a file's fields in order. Reading past the end is reported as a file that is cut off. */
export class Reader {
  readonly bytes: Uint8Array;
  readonly #littleEndian: boolean;
  offset: number;

  constructor(bytes: Uint8Array, order: "big" | "little", offset = 0) {
    this.bytes = bytes;
    this.#littleEndian = order === "little";
    this.offset = offset;
  }

  get remaining(): number {
    return this.bytes.length - this.offset;
  }

  skip(length: number): this {
    if (length < 0 || length > this.remaining) throw corrupt("the file is cut off");
    this.offset += length;
    return this;
  }

  take(length: number): Uint8Array {
    return this.skip(length).bytes.subarray(this.offset - length, this.offset);
  }

  rest(): Uint8Array {
    return this.take(this.remaining);
  }

  uint(size: number): number {
    this.skip(size);
    let value = 0;
    for (let index = 0; index < size; index++) {
      const at = this.#littleEndian ? this.offset - 1 - index : this.offset - size + index;
      value = value * 256 + (this.bytes[at] ?? 0);
    }
    return value;
  }

  tag(): string {
    return String.fromCharCode(...this.take(4));
  }
}
