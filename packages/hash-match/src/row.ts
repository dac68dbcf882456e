/** One line of a file of hashes: a hash and then a label, or a row of a table with titles. */
import { HASH_DIGITS } from "./hash.ts";
import { HashSyntaxError, parseHash, readHash } from "./hex.ts";

/** Characters. A label also goes into each firewall event. */
export const MAX_LABEL_LENGTH = 256;

/** Reads a line's hash into `into`, and gives its label. */
export type RowParser = (line: string, into: Uint8Array) => string | null;

export const SEPARATOR = /[,;\t]/;
const STARTS_LIKE_HASH = /^"?[0-9a-f\s]{3}/i;
const QUOTED = '"(?:[^"]|"")*"';
const WHOLLY_QUOTED = new RegExp(`^${QUOTED}$`);
const UNCLOSED = /^"(?:[^"]|"")*$/;
const QUOTED_THEN_MORE = new RegExp(`^${QUOTED}\\s*[,;]`);
/** What a spreadsheet pads its rows with, by separator. */
const EMPTY_FIELDS: Record<string, RegExp> = { ",": /,+$/, ";": /;+$/ };
const HASH_TITLE = /^hash(?:es)?$/;
/** Such as `image_hash`, `pHash` or `Hash (hex)`. */
const LOOSE_HASH_TITLE = /^(?:\w+ ?)?hash(?:[ _]\(?(?:hex|value)\)?)?$/;
/** What is left of a hash: many hex digits, a first word like `3fa9`, or one in another notation. */
const TRACE_OF_HASH = /(?:[0-9a-f] ?){20}|^\W*(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{4,}\b|[\w+/]{100}/i;

/** With no titles to go by, all that follows the hash is its label. */
export const parsePlainRow: RowParser = (line, into) => {
  // A spreadsheet that took the hash and its label for one cell may have quoted them together.
  const text = WHOLLY_QUOTED.test(line.trim()) ? unquote(line.trim()) : line.trim();
  if (!STARTS_LIKE_HASH.test(text)) {
    fail(
      `expected ${HASH_DIGITS} hex digits first. A comment needs a # before it, ` +
        'and a table needs a column titled "hash"',
    );
  }
  const isQuoted = text.startsWith('"');
  const rest = readHash(isQuoted ? text.slice(1) : text, into);
  const [, separator = "", field = ""] =
    /^(\s*[,;]|\s|$)(.*)/s.exec(isQuoted ? rest.replace(/^"/, "") : rest) ??
    fail("expected a space, comma or semicolon between the hash and its label");
  const label = field.replace(EMPTY_FIELDS[separator.trim()] ?? "", "").trim();
  if (QUOTED_THEN_MORE.test(label) && !WHOLLY_QUOTED.test(label)) {
    fail("it has a third column. Add a line of titles, such as hash,label,notes");
  }
  return parseLabel(unquote(label));
};

/** If the line holds the titles of columns, the parser of the rows below it. */
export function parserBelow(line: string): RowParser | undefined {
  if (!isProse(line)) return undefined;
  const separator = SEPARATOR.exec(line)?.[0] ?? " ";
  const titles = splitFields(
    (separator === " " ? line.trim().replace(/\s+/g, " ") : line).toLowerCase(),
    separator,
  );
  const hashAt = [HASH_TITLE, LOOSE_HASH_TITLE]
    .map((pattern) => titles.findIndex((title) => pattern.test(title)))
    .find((at) => at >= 0);
  if (hashAt === undefined) return undefined;

  const others = titles.flatMap((title, at) => (title && at !== hashAt ? at : []));
  if (hashAt === 0 && others.every((at) => at === 1)) return parsePlainRow;
  if (separator === " ") return undefined;
  const labelAt = others.length > 1 ? titles.findIndex((it) => /^labels?$/.test(it)) : others[0];
  if (labelAt === -1) fail('it has several columns beside the hash. Title one of them "label"');

  return (row, into) => {
    const fields = splitFields(row, separator);
    if (fields.slice(titles.length).some(Boolean)) {
      fail(`it has more than ${titles.length} columns. Quote a field that holds the separator`);
    }
    parseHash(fields[hashAt] ?? "", into);
    return labelAt === undefined ? null : parseLabel(fields[labelAt] ?? "");
  };
}

/** Whether the line is words alone. What may be a damaged hash never is. */
export function isProse(line: string): boolean {
  // Entries, which are nearly all lines, are too long to need a closer look.
  return line.length < HASH_DIGITS && !TRACE_OF_HASH.test(line);
}

/** Refuses a first row of many columns, under titles that do not say which of them is the label. */
export function checkColumns(caption: string, row: string): void {
  const separator = SEPARATOR.exec(row)?.[0];
  if (!separator) return;
  const titles = caption.split(separator).filter((title) => title.trim()).length;
  if (titles > 2 && titles === splitFields(row, separator).length) {
    fail(`it has ${titles} columns. Title one of them "hash" and another "label"`);
  }
}

function splitFields(line: string, separator: string): string[] {
  const field = new RegExp(`( *${QUOTED} *|[^${separator}]*)${separator}`, "gy");
  return Array.from((line + separator).matchAll(field), ([, text = ""]) => unquote(text.trim()));
}

function unquote(field: string): string {
  if (UNCLOSED.test(field)) fail("a quote is not closed. A field cannot span lines");
  return WHOLLY_QUOTED.test(field) ? field.slice(1, -1).replaceAll('""', '"') : field;
}

/** A label as it is stored: trimmed, on one line, and null if empty. */
export function parseLabel(text: string): string | null {
  const label = text.replaceAll("\t", " ").trim();
  if (label.length > MAX_LABEL_LENGTH) {
    fail(`the label is over the limit of ${MAX_LABEL_LENGTH} characters`);
  }
  if (/[\p{Cc}\ufffd]/u.test(label)) fail("the label holds a control character or broken text");
  return label || null;
}

/** A line, without its end, that `parsePlainRow` reads back the same. */
export function formatRow(hex: string, label: string | null): string {
  if (label === null) return hex;
  return `${hex} ${/^[",;]/.test(label) ? `"${label.replaceAll('"', '""')}"` : label}`;
}

function fail(cause: string): never {
  throw new HashSyntaxError(cause);
}
