/** Writes of 64 KiB reach less than half the rate of these. */
const BLOCK_BYTES = 2 ** 20;
/** Together the blocks outrun the 16 MiB window of Brotli, the widest that HTTP uses. */
const BLOCKS = 17;
/** The most that one call of `getRandomValues` fills. */
const RANDOM_BYTES = 65_536;

const blocks: Uint8Array[] = [];

function blockAt(index: number): Uint8Array {
  const known = blocks[index];
  if (known) return known;
  const block = new Uint8Array(BLOCK_BYTES);
  for (let start = 0; start < BLOCK_BYTES; start += RANDOM_BYTES) {
    crypto.getRandomValues(block.subarray(start, start + RANDOM_BYTES));
  }
  blocks[index] = block;
  return block;
}

/** Incompressible bytes, drawn from blocks that all of the isolate's downloads share. */
export function noise(length: number): ReadableStream {
  const { readable, writable } = new FixedLengthStream(length);
  // A write fails once the client has left, which is all the stopping that is needed.
  pour(writable.getWriter(), length).catch(() => {});
  return readable;
}

async function pour(writer: WritableStreamDefaultWriter, length: number): Promise<void> {
  for (let index = 0, left = length; left > 0; index++, left -= BLOCK_BYTES) {
    await writer.write(blockAt(index % BLOCKS).subarray(0, left));
  }
  await writer.close();
}
