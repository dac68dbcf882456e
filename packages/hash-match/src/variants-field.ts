/** The last field of an exported picture's line, which holds its variants. */
import { HASH_BYTES, HASH_DIGITS, hashAt, VARIANTS } from "./hash.ts";
import { HashSyntaxError, parseHash, toHex } from "./hex.ts";

/** The number is the version of the variants' order and meaning. */
const TAG = "variants1:";
/** A spreadsheet may change the tab before it. It is then known by being longer than any label. */
const FIELD = /(?<=^|\t|[ ,;](?="?variants\d+:\w{257}))"?variants(\d+):([0-9a-f]*)"?/i;

/** Characters that the field adds to a line, with room for a separator and quotes. */
export const VARIANTS_LENGTH = TAG.length + VARIANTS * HASH_DIGITS + 3;

export function formatVariants(variants: Uint8Array): string {
  return `\t${TAG}${toHex(variants)}`;
}

/** The line without its variants, and those if it has any. */
export function splitVariants(line: string): [row: string, variants?: Uint8Array] {
  const field = line.length > HASH_DIGITS + TAG.length && FIELD.exec(line);
  if (!field) return [line];
  const [whole, version, digits = ""] = field;
  if (version !== "1") {
    throw new HashSyntaxError(`its variants are of version ${version}, and this release reads 1`);
  }
  if (digits.length !== VARIANTS * HASH_DIGITS) {
    throw new HashSyntaxError(
      `its variants are damaged: expected ${VARIANTS * HASH_DIGITS} hex digits`,
    );
  }
  const variants = new Uint8Array(VARIANTS * HASH_BYTES);
  for (let at = 0; at < VARIANTS; at++) {
    parseHash(digits.slice(at * HASH_DIGITS, (at + 1) * HASH_DIGITS), hashAt(variants, at));
  }
  return [line.slice(0, field.index) + line.slice(field.index + whole.length), variants];
}
