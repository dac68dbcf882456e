import { HASH_BYTES, HASH_DIGITS } from "./hash.ts";

/** Text that is not a hash, or not a label. The message never quotes a hash. */
export class HashSyntaxError extends Error {
  override name = "HashSyntaxError";
}

const DIGITS = new TextEncoder().encode("0123456789abcdef");
const SPACE = 16;
const OTHER = 17;
/** A hash that is all but whole before its first space is a short hash and a label. */
const LONGEST_FIRST_GROUP = HASH_DIGITS - 16;

/** For each Latin-1 character: a digit's value, `SPACE` or `OTHER`. */
const KINDS = Uint8Array.from({ length: 256 }, (_, code) => {
  const character = String.fromCharCode(code);
  if (/[0-9a-f]/i.test(character)) return Number.parseInt(character, 16);
  return /[ \u00a0]/.test(character) ? SPACE : OTHER;
});

function kindAt(text: string, at: number): number {
  return at < text.length ? (KINDS[text.charCodeAt(at)] ?? OTHER) : OTHER;
}

/**
 * Reads the hash that `text` begins with into `into`, and gives the rest of the text. Digits may
 * be in either case, with spaces among them.
 */
export function readHash(text: string, into: Uint8Array): string {
  let at = 0;
  let byte = 0;
  for (let digits = 0; digits < HASH_DIGITS; at++) {
    const kind = kindAt(text, at);
    if (kind < SPACE) {
      byte = (byte << 4) | kind;
      into[digits++ >> 1] = byte;
    } else if (kind === OTHER || (digits === at && digits > LONGEST_FIRST_GROUP)) {
      const next = at < text.length ? `, then ${JSON.stringify(text[at])}` : "";
      throw new HashSyntaxError(`expected ${HASH_DIGITS} hex digits, but found ${digits}${next}`);
    }
  }
  if (kindAt(text, at) < SPACE) {
    throw new HashSyntaxError(`expected ${HASH_DIGITS} hex digits, but found more`);
  }
  return text.slice(at);
}

/** Reads a text that is one hash and nothing else. */
export function parseHash(text: string, into: Uint8Array = new Uint8Array(HASH_BYTES)): Uint8Array {
  if (readHash(text.trim(), into) !== "") {
    throw new HashSyntaxError(`expected nothing after the ${HASH_DIGITS} hex digits`);
  }
  return into;
}

const ascii = new TextDecoder();

export function toHex(bytes: Uint8Array): string {
  const digits = new Uint8Array(bytes.length * 2);
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at] ?? 0;
    digits[2 * at] = DIGITS[byte >> 4] ?? 0;
    digits[2 * at + 1] = DIGITS[byte & 15] ?? 0;
  }
  return ascii.decode(digits);
}
