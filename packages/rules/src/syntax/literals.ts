import { Mistake } from "./error.ts";
import type { Token } from "./lexer.ts";

/** A run of byte escapes, which together may spell UTF-8, or any other escape. */
const ESCAPE = /((?:\\x[\da-fA-F]{2}|\\[0-3][0-7]{2})+)|\\(.)/gs;

const utf8 = new TextDecoder("utf-8", { ignoreBOM: true, fatal: false });

export function stringOf(token: Token): string {
  if (isRaw(token)) return contentOf(token);
  return contentOf(token).replace(
    ESCAPE,
    (_, bytes: string | undefined, character: string, offset: number) => {
      if (bytes) return utf8.decode(Uint8Array.from(bytes.split("\\").slice(1), byteOf));
      if (character === '"' || character === "\\") return character;
      const start = token.start + 1 + offset;
      throw new Mistake(
        { start, end: start + 2 },
        'unknown escape: use \\", \\\\, \\xHH, \\OOO or a raw string such as r"a\\b"',
      );
    },
  );
}

/** In a regular expression a backslash belongs to the pattern, quoted or raw. */
export function patternOf(token: Token): string {
  return contentOf(token);
}

export function integerOf(token: Token): number {
  const digits = token.text.replace("-", "");
  const magnitude = /^(?:0x[\da-f]+|0[0-7]*|[1-9]\d*)$/i.test(digits)
    ? Number(digits.replace(/^0(?=\d)/, "0o"))
    : Number.NaN;
  if (!Number.isSafeInteger(magnitude)) {
    throw new Mistake(token, `\`${token.text}\` is not a whole number of at most 15 digits`);
  }
  return token.text.startsWith("-") ? -magnitude : magnitude;
}

function isRaw(token: Token): boolean {
  return token.text.startsWith("r");
}

function contentOf({ text }: Token): string {
  return text.slice(text.indexOf('"') + 1, text.lastIndexOf('"'));
}

function byteOf(digits: string): number {
  return digits.startsWith("x") ? Number.parseInt(digits.slice(1), 16) : Number.parseInt(digits, 8);
}

/** The literal that `stringOf` reads as `text`. */
export function quote(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&")}"`;
}
