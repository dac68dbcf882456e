/** The text format of imports and exports: on each line a hash, then an optional label. */
import { type Entries, HASH_BYTES, HASH_DIGITS, hashAt } from "./hash.ts";
import { HashSyntaxError, readHash, toHex } from "./hex.ts";

/** Characters. A label also goes into each firewall event. */
export const MAX_LABEL_LENGTH = 256;
/** Characters. Room for a space after every digit and the longest label, quoted. */
export const MAX_LINE_LENGTH = 2000;
/** Hashes that an import holds in memory, and stores in one step. */
export const IMPORT_BATCH = 4096;

export interface Batch extends Entries {
  /** The number of the last line that this batch and those before it cover. */
  lastLine: number;
}

export class LineError extends Error {
  override name = "LineError";
  readonly line: number;

  constructor(line: number, cause: string) {
    super(`Line ${line}: ${cause}`);
    this.line = line;
  }
}

/** Blank lines, a spreadsheet's empty rows, and comments. */
const IGNORED = /^(?:[\s,;]*$|#)/;
/** What a spreadsheet pads its rows with, by separator. */
const EMPTY_FIELDS: Record<string, RegExp> = { ",": /,+$/, ";": /;+$/ };
const STARTS_LIKE_HASH = /^"?[0-9a-f\s]{3}/i;
const COLUMN_TITLES = /^"?hash(?:es)?"?\s*(?:$|[,;\s]\s*"?\w+"?[\s,;]*$)/i;

/**
 * Parses a stream in bounded memory. At a bad line it yields all that came before, and then
 * throws a `LineError`, so that what a consumer has stored is always a prefix of the text.
 */
export async function* readBatches(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Batch> {
  const hashes = new Uint8Array(IMPORT_BATCH * HASH_BYTES);
  let labels: Entries["labels"] = [];
  let lastLine = 0;
  const take = (): Batch => {
    const batch = { hashes: hashes.slice(0, labels.length * HASH_BYTES), labels, lastLine };
    labels = [];
    return batch;
  };

  for await (const lines of splitLines(chunks)) {
    for (const line of lines) {
      try {
        const label = parseLine(line, hashAt(hashes, labels.length));
        if (label !== undefined) labels.push(label);
      } catch (error) {
        if (!(error instanceof HashSyntaxError)) throw error;
        yield take();
        throw new LineError(lastLine + 1, error.message);
      }
      lastLine++;
      if (labels.length === IMPORT_BATCH) yield take();
    }
  }
  yield take();
}

/** The whole lines of each chunk. A line over the limit is given at once, without its end. */
async function* splitLines(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string[]> {
  const decoder = new TextDecoder();
  let partial = "";
  for await (const chunk of chunks) {
    // A carriage return that ends a chunk may be the first half of a CRLF.
    const lines = (partial + decoder.decode(chunk, { stream: true })).split(/\r\n|\n|\r(?!$)/);
    partial = lines.pop() ?? "";
    yield lines;
    if (partial.length > MAX_LINE_LENGTH + "\r".length) break;
  }
  partial += decoder.decode();
  if (partial !== "") yield [partial.replace(/\r$/, "")];
}

/** Reads the line's hash into `into` and gives its label; or undefined, if it has no entry. */
function parseLine(line: string, into: Uint8Array): string | null | undefined {
  if (line.length > MAX_LINE_LENGTH) {
    throw new HashSyntaxError(`it is over the limit of ${MAX_LINE_LENGTH} characters`);
  }
  const text = line.trim();
  if (IGNORED.test(text) || COLUMN_TITLES.test(text)) return undefined;
  if (text.includes("\ufffd")) throw new HashSyntaxError("it is not UTF-8: save the file as UTF-8");

  if (!STARTS_LIKE_HASH.test(text)) {
    fail(`expected ${HASH_DIGITS} hex digits first. A title or comment needs a # before it`);
  }

  const isQuoted = text.startsWith('"');
  const rest = readHash(isQuoted ? text.slice(1) : text, into);
  const [, separator = "", field = ""] =
    /^(\s*[,;]|\s|$)(.*)/s.exec(isQuoted ? rest.replace(/^"/, "") : rest) ??
    fail("expected a space, comma or semicolon between the hash and its label");
  const label = field.replace(EMPTY_FIELDS[separator.trim()] ?? "", "").trim();
  return parseLabel(/^".*"$/s.test(label) ? label.slice(1, -1).replaceAll('""', '"') : label);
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

function fail(cause: string): never {
  throw new HashSyntaxError(cause);
}

/** Lines that `readBatches` reads back as the same entries. */
export function formatLines({ hashes, labels }: Entries): string {
  const hex = toHex(hashes);
  const lines = labels.map((label, index) => {
    const hash = hex.slice(index * HASH_DIGITS, (index + 1) * HASH_DIGITS);
    if (label === null) return `${hash}\n`;
    return `${hash} ${/^[",;]/.test(label) ? `"${label.replaceAll('"', '""')}"` : label}\n`;
  });
  return lines.join("");
}
