/** The text format of imports and exports: on each line a hash, then an optional label. */
import { type Entries, HASH_BYTES, HASH_DIGITS, hashAt } from "./hash.ts";
import { HashSyntaxError, toHex } from "./hex.ts";
import { formatRow, parsePlainRow, parserBelow } from "./row.ts";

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

/** Blank lines, a spreadsheet's empty rows and the line that names its separator. */
const IGNORED = /^(?:[\s,;"]*$|"?sep=.?"?\s*$)/i;
const COMMENT = /^\s*#/;
/** In a table, this tells a row whose first column is `#1` from a comment. */
const HASH_FIELD = new RegExp(`[,;\\t][\\s"]*(?:[0-9a-f] *){${HASH_DIGITS}}`, "i");

/**
 * Parses a stream in bounded memory. At a bad line it yields all that came before, and then
 * throws a `LineError`, so that what a consumer has stored is always a prefix of the text.
 */
export async function* readBatches(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Batch> {
  const hashes = new Uint8Array(IMPORT_BATCH * HASH_BYTES);
  let labels: Entries["labels"] = [];
  let lastLine = 0;
  let parseRow = parsePlainRow;
  const take = (): Batch => {
    const batch = { hashes: hashes.slice(0, labels.length * HASH_BYTES), labels, lastLine };
    labels = [];
    return batch;
  };

  for await (const lines of splitLines(chunks)) {
    for (const line of lines) {
      try {
        if (hasContent(line, parseRow !== parsePlainRow)) {
          const parser = parserBelow(line);
          if (parser) parseRow = parser;
          else labels.push(parseRow(line, hashAt(hashes, labels.length)));
        }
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

/** Whether the line is titles or an entry. Throws if it cannot be a line of text. */
function hasContent(line: string, isTable: boolean): boolean {
  if (line.length > MAX_LINE_LENGTH) {
    throw new HashSyntaxError(`it is over the limit of ${MAX_LINE_LENGTH} characters`);
  }
  if (IGNORED.test(line)) return false;
  if (COMMENT.test(line) && !(isTable && HASH_FIELD.test(line))) return false;
  if (line.includes("\ufffd")) {
    throw new HashSyntaxError("it is not UTF-8 text: save the file as UTF-8, uncompressed");
  }
  return true;
}

/** Lines that `readBatches` reads back as the same entries. */
export function formatLines({ hashes, labels }: Entries): string {
  const hex = toHex(hashes);
  return labels
    .map(
      (label, at) => `${formatRow(hex.slice(at * HASH_DIGITS, (at + 1) * HASH_DIGITS), label)}\n`,
    )
    .join("");
}
