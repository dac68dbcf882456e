/** Finds the images in a body as it passes, and keeps nothing else in memory. */
import { SNIFF_BYTES, sniffFormat } from "@selvedge/image-pipeline/formats";
import { Unscreenable } from "./unscreenable.ts";

export const MAX_SCREENED_BYTES = 20_000_000;

/** An image's file, or why it cannot be had. */
export type Found = Uint8Array | Unscreenable;

export interface Extractor {
  /** Takes the body's next bytes, or none at its end, and gives the images that they complete. */
  push(bytes: Uint8Array | undefined): Found[];
  /** The bytes that it holds of an image that has begun. */
  readonly held: number;
  /** Whether the body has begun as an image, or a form, does. Undefined until that is known. */
  readonly isRecognised: boolean | undefined;
  /** No more bytes can give another image. */
  readonly isDone: boolean;
}

/** One file. Its first bytes decide whether it is an image, whatever type it claims. */
export class FileExtractor implements Extractor {
  isRecognised: boolean | undefined;
  isDone = false;
  #chunks: Uint8Array[] = [];
  #length = 0;

  get held(): number {
    return this.isRecognised && !this.isDone ? this.#length : 0;
  }

  push(bytes: Uint8Array | undefined): Found[] {
    if (this.isDone) return [];
    if (bytes) {
      this.#chunks.push(bytes);
      this.#length += bytes.length;
    }
    if (!bytes || this.#length >= SNIFF_BYTES) {
      this.isRecognised ??= sniffFormat(concat(this.#chunks)) !== undefined;
    }
    const isTooLarge = this.#length > MAX_SCREENED_BYTES;
    this.isDone = !bytes || isTooLarge || this.isRecognised === false;
    if (!this.isDone) return [];
    const chunks = this.#chunks.splice(0);
    if (!this.isRecognised) return [];
    return [isTooLarge ? tooLarge() : concat(chunks)];
  }
}

export function tooLarge(): Unscreenable {
  return new Unscreenable(`it is over the limit of ${MAX_SCREENED_BYTES} bytes`);
}

const [TAB, LF, CR, SPACE, DASH] = [9, 10, 13, 32, 45];

/** The parts of a multipart body of any length. Like most origins, it takes LF for CRLF. */
export class FormExtractor implements Extractor {
  isRecognised: boolean | undefined;
  readonly isDone = false;
  readonly #delimiter: Uint8Array;
  /** The last bytes, which may begin a delimiter. The first delimiter needs no line break. */
  #tail: Uint8Array = Uint8Array.of(LF);
  /** The first is the preamble, which an origin that ignores the type takes for the file. */
  #part = new FileExtractor();
  /** The line breaks in a row so far. A part's content begins after two. */
  #breaks = 1;

  constructor(boundary: string) {
    this.#delimiter = new TextEncoder().encode(`\n--${boundary}`);
  }

  get held(): number {
    return this.#part.held;
  }

  push(bytes: Uint8Array | undefined): Found[] {
    const data = bytes ? concat([this.#tail, bytes]) : this.#tail;
    const decidable = bytes ? data.length - this.#delimiter.length - 2 : data.length;
    const found: Found[] = [];
    let start = 0;
    for (let at = data.indexOf(LF); at >= 0 && at < decidable; at = data.indexOf(LF, at + 1)) {
      if (!this.#isDelimiterAt(data, at)) continue;
      found.push(...this.#feed(data.subarray(start, at)), ...this.#part.push(undefined));
      [this.#part, this.#breaks, this.isRecognised] = [new FileExtractor(), 0, true];
      start = at + this.#delimiter.length;
    }
    const end = Math.max(start, decidable);
    found.push(...this.#feed(data.subarray(start, end)));
    this.#tail = data.slice(end);
    return bytes ? found : [...found, ...this.#part.push(undefined)];
  }

  #isDelimiterAt(data: Uint8Array, at: number): boolean {
    if (!this.#delimiter.every((byte, offset) => data[at + offset] === byte)) return false;
    const [next = 0, after] = data.subarray(at + this.#delimiter.length);
    return next === DASH ? after === DASH : [CR, LF, SPACE, TAB].includes(next);
  }

  /** Passes over the part's headers, and gives its content to the part's own extractor. */
  #feed(bytes: Uint8Array): Found[] {
    let at = 0;
    for (; at < bytes.length && this.#breaks < 2; at++) {
      if (bytes[at] !== CR) this.#breaks = bytes[at] === LF ? this.#breaks + 1 : 0;
    }
    return at < bytes.length ? this.#part.push(bytes.subarray(at)) : [];
  }
}

function concat(chunks: Uint8Array[]): Uint8Array {
  const bytes = new Uint8Array(chunks.reduce((sum, chunk) => sum + chunk.length, 0));
  let at = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, at);
    at += chunk.length;
  }
  return bytes;
}
