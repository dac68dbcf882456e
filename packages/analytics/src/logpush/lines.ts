import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";

/** Characters. A line with every Logpush field and large headers is a few thousand. */
export const MAX_LINE_LENGTH = 262_144;

const GZIP_FIRST_BYTE = 0x1f;

/** The bytes, unzipped if they are gzip. Unlike DecompressionStream, zlib reads joined files. */
async function* unzipped(body: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const chunks = body[Symbol.asyncIterator]();
  let first = await chunks.next();
  while (!first.done && first.value.length === 0) first = await chunks.next();
  if (first.done) return;
  const head = first.value;
  const whole = (async function* () {
    yield head;
    yield* { [Symbol.asyncIterator]: () => chunks };
  })();
  // A failure surfaces where the result is read, so the callback has nothing to do.
  yield* head[0] === GZIP_FIRST_BYTE ? pipeline(whole, createGunzip(), () => {}) : whole;
}

interface Lines {
  lines: string[];
  /** Read so far, after unzipping. */
  bytes: number;
}

/** The lines of plain or gzipped text, in bounded memory: one over the limit is cut just past it. */
export async function* linesOf(body: AsyncIterable<Uint8Array>): AsyncGenerator<Lines> {
  const decoder = new TextDecoder();
  let partial = "";
  let bytes = 0;
  for await (const chunk of unzipped(body)) {
    const lines = (partial + decoder.decode(chunk, { stream: true })).split("\n");
    partial = (lines.pop() ?? "").slice(0, MAX_LINE_LENGTH + 1);
    bytes += chunk.length;
    yield { lines, bytes };
  }
  if (partial) yield { lines: [partial], bytes };
}
