/** Every format's record. This loads no WebAssembly, so any Worker can use it to tell files apart. */

import { avif } from "./avif.ts";
import { bmp } from "./bmp.ts";
import type { Encoding, Format, Writer } from "./format.ts";
import { gif } from "./gif.ts";
import { heic } from "./heic.ts";
import { jpeg } from "./jpeg.ts";
import { png } from "./png.ts";
import { tiff } from "./tiff.ts";
import { webp } from "./webp.ts";

/** An AVIF also has the signature of a HEIC, so it comes first. */
export const FORMATS: Format[] = [jpeg, png, gif, webp, avif, heic, tiff, bmp];

/** For messages: "JPEG, PNG, …". */
export const FORMAT_NAMES = FORMATS.map(({ name }) => name).join(", ");

/** How much of a file `sniffFormat` looks at. */
export const SNIFF_BYTES = 64;

/**
 * The format that a file's first bytes announce.
 *
 * @example
 * sniffFormat(bytes)?.mediaType; // "image/heic"
 */
export function sniffFormat(bytes: Uint8Array): Format | undefined {
  const head = String.fromCharCode(...bytes.subarray(0, SNIFF_BYTES));
  return FORMATS.find(({ signature }) => signature.test(head));
}

/** What writes the value of a URL's `format` option. */
export function outputFor(option: Encoding["format"]): { format: Format; writer: Writer } {
  for (const format of FORMATS) {
    const writer = format.writers?.[option];
    if (writer) return { format, writer };
  }
  throw new Error(`No format is written as ${option}`);
}
