const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true, fatal: false });

const NON_ASCII = /[\u0080-\uffff]/;

export const toBytes = (text: string): Uint8Array => encoder.encode(text);
export const fromBytes = (bytes: Uint8Array): string => decoder.decode(bytes);

export function byteLength(text: string): number {
  return NON_ASCII.test(text) ? toBytes(text).length : text.length;
}

/** Only A to Z change, as on Cloudflare: the Kelvin sign must not turn into a `k`. */
export function lowerAscii(text: string): string {
  if (!NON_ASCII.test(text)) return text.toLowerCase();
  return text.replace(/[A-Z]+/g, (run) => run.toLowerCase());
}

export function upperAscii(text: string): string {
  return text.replace(/[a-z]+/g, (run) => run.toUpperCase());
}

/** Rounds of decoding with the option `r`. Bounds the cost of `%25252525…`. */
export const MAX_DECODE_ROUNDS = 16;

/** Decodes `%XX` and `+`, leaving what is malformed. Option `r` repeats; `u` adds `%uXXXX`. */
export function urlDecode(text: string, options = ""): string {
  let current = text;
  for (let left = options.includes("r") ? MAX_DECODE_ROUNDS : 1; left > 0; left--) {
    const decoded = decodeOnce(current, options.includes("u"));
    if (decoded === current) break;
    current = decoded;
  }
  return current;
}

function decodeOnce(text: string, unicode: boolean): string {
  return text.replace(/\+|(?:%[\da-f]{2})+|%u([\da-f]{4})/gi, (match, unit: string | undefined) => {
    if (match === "+") return " ";
    if (unit) return unicode ? String.fromCharCode(Number.parseInt(unit, 16)) : match;
    return fromBytes(Uint8Array.from(match.slice(1).split("%"), (hex) => Number.parseInt(hex, 16)));
  });
}

export function decodeBase64(text: string): string | undefined {
  try {
    return fromBytes(Uint8Array.from(atob(text), (character) => character.charCodeAt(0)));
  } catch {
    return undefined;
  }
}
