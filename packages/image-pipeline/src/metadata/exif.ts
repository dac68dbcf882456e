import { bigEndian, concat, latin1, type Piece, Reader, startsWith } from "../bytes.ts";

const ORIENTATION = 0x0112;
const THUMBNAIL_OFFSET = 0x0201;
const THUMBNAIL_LENGTH = 0x0202;
const COPYRIGHT = 0x8298;
const ASCII = 2;
const SHORT = 3;
const ENTRY_LENGTH = 12;

/** One directory of a TIFF structure. Damage in it hides the entries affected, and no more. */
class Directory {
  readonly #tiff: Uint8Array;
  readonly #entries = new Map<number, number>();
  /** Where the offset of the next directory is written. */
  readonly link: number;

  /** `link` is where this directory's own offset is written. */
  constructor(tiff: Uint8Array, link = 4) {
    this.#tiff = tiff;
    const start = this.#uint(link, 4);
    const count = start === 0 ? 0 : this.#uint(start, 2);
    this.link = start === 0 ? tiff.length : start + 2 + count * ENTRY_LENGTH;
    for (
      let at = start + 2;
      start > 0 && at + ENTRY_LENGTH <= Math.min(this.link, tiff.length);
      at += ENTRY_LENGTH
    ) {
      this.#entries.set(this.#uint(at, 2), at);
    }
  }

  #uint(offset: number, size: number): number {
    const order = startsWith(this.#tiff, "II") ? "little" : "big";
    return offset + size > this.#tiff.length ? 0 : new Reader(this.#tiff, order, offset).uint(size);
  }

  number(tag: number): number | undefined {
    const at = this.#entries.get(tag);
    return at && this.#uint(at + 8, this.#uint(at + 2, 2) === SHORT ? 2 : 4);
  }

  text(tag: number): Uint8Array | undefined {
    const at = this.#entries.get(tag);
    if (!at) return undefined;
    const length = this.#uint(at + 4, 4);
    const start = length <= 4 ? at + 8 : this.#uint(at + 8, 4);
    return start + length <= this.#tiff.length
      ? this.#tiff.subarray(start, start + length)
      : undefined;
  }

  setToOne(tag: number): void {
    const at = this.#entries.get(tag);
    if (!at) return;
    const lowByte = startsWith(this.#tiff, "II") ? 0 : this.#uint(at + 2, 2) === SHORT ? 1 : 3;
    this.#tiff.fill(0, at + 8, at + 12)[at + 8 + lowByte] = 1;
  }
}

/** From 1 to 8 in a sound file. */
export const exifOrientation = (exif: Uint8Array) => new Directory(exif).number(ORIENTATION);

/** New EXIF with only the copyright notice of `exif` and this orientation, if either says anything. */
export function essentialExif(
  exif: Uint8Array | undefined,
  orientation = 1,
): Uint8Array | undefined {
  const entry = (tag: number, type: number, count: number, value: Piece) =>
    concat([bigEndian(tag, 2), bigEndian(type, 2), bigEndian(count, 4), value, [0, 0, 0]]).subarray(
      0,
      ENTRY_LENGTH,
    );
  const entries =
    orientation === 1 ? [] : [entry(ORIENTATION, SHORT, 1, bigEndian(orientation, 2))];
  const copyright = (exif && new Directory(exif).text(COPYRIGHT)) ?? new Uint8Array();
  const values: Piece[] = [];
  // Cameras fill an unset notice with spaces.
  if (copyright.some((byte) => byte > 0x20)) {
    const afterDirectory = bigEndian(14 + (entries.length + 1) * ENTRY_LENGTH, 4);
    if (copyright.length > 4) values.push(copyright);
    entries.push(
      entry(COPYRIGHT, ASCII, copyright.length, values.length > 0 ? afterDirectory : copyright),
    );
  }
  if (entries.length === 0) return undefined;
  const head = [latin1("MM\0*"), bigEndian(8, 4), bigEndian(entries.length, 2)];
  return concat([...head, ...entries, bigEndian(0, 4), ...values]);
}

/**
 * All of `exif`, for a picture that is now upright. Its thumbnail goes: it would show what a
 * crop, a blur or an overlay was meant to hide.
 */
export function uprightExif(exif: Uint8Array): Uint8Array {
  const copy = new Uint8Array(exif);
  const main = new Directory(copy);
  const thumbnail = new Directory(copy, main.link);
  const start = thumbnail.number(THUMBNAIL_OFFSET) || copy.length;
  const end = start + (thumbnail.number(THUMBNAIL_LENGTH) ?? 0);
  main.setToOne(ORIENTATION);
  copy.fill(0, main.link, main.link + 4).fill(0, start, end);
  return end >= copy.length ? copy.subarray(0, start) : copy;
}
