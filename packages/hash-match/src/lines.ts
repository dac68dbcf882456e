/** The text format of imports and exports: on each line a hash, then an optional label. */
import { type Entries, HASH_BYTES, HASH_DIGITS, hashAt, placesOf } from "./hash.ts";
import { HashSyntaxError, toHex } from "./hex.ts";
import { LineReader, MAX_LINE_LENGTH } from "./line-reader.ts";
import { formatRow } from "./row.ts";
import { formatVariants, splitVariants, VARIANTS_LENGTH } from "./variants-field.ts";

/** Hashes that an import holds in memory, and stores in one step. Variants count too. */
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

/**
 * Parses a stream in bounded memory. At a bad line it yields all that came before, and then
 * throws a `LineError`, so that what a consumer has stored is always a prefix of the text.
 */
export async function* readBatches(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Batch> {
  const hashes = new Uint8Array(IMPORT_BATCH * HASH_BYTES);
  let labels: Entries["labels"] = [];
  let variants = new Map<number, Uint8Array>();
  let lastLine = 0;
  const reader = new LineReader();
  const take = (): Batch => {
    const batch = {
      hashes: hashes.slice(0, labels.length * HASH_BYTES),
      labels,
      variants,
      lastLine,
    };
    [labels, variants] = [[], new Map()];
    return batch;
  };

  for await (const lines of splitLines(chunks)) {
    for (const line of lines) {
      try {
        const [row, own] = splitVariants(line);
        const label = reader.read(row, hashAt(hashes, labels.length));
        if (label !== undefined && own) variants.set(labels.length, own);
        if (label !== undefined) labels.push(label);
      } catch (error) {
        if (!(error instanceof HashSyntaxError)) throw error;
        yield take();
        throw new LineError(lastLine + 1, error.message);
      }
      lastLine++;
      if (placesOf({ labels, variants }) >= IMPORT_BATCH) yield take();
    }
  }
  if (reader.hasOnlyCaptions)
    throw new LineError(lastLine, "the text has ended, with no hash in it");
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
    if (partial.length > MAX_LINE_LENGTH + VARIANTS_LENGTH + "\r".length) break;
  }
  partial += decoder.decode();
  if (partial !== "") yield [partial.replace(/\r$/, "")];
}

/** Lines that `readBatches` reads back as the same entries. */
export function formatLines({ hashes, labels, variants }: Entries): string {
  const hex = toHex(hashes);
  const lines = labels.map((label, at) => {
    const row = formatRow(hex.slice(at * HASH_DIGITS, (at + 1) * HASH_DIGITS), label);
    const own = variants?.get(at);
    return own ? `${row}${formatVariants(own)}\n` : `${row}\n`;
  });
  return lines.join("");
}
