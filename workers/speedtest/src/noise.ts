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

/**
 * Incompressible bytes, drawn from blocks that all of the isolate's downloads share, as fast as
 * the client takes them. A `FixedLengthStream` would cut the blocks into small writes, each of
 * which pays for the hop to the gateway.
 */
export function noise(length: number): ReadableStream {
  let sent = 0;
  return new ReadableStream({
    expectedLength: length,
    pull(controller) {
      const block = blockAt((sent / BLOCK_BYTES) % BLOCKS).subarray(0, length - sent);
      controller.enqueue(block);
      sent += block.length;
      if (sent === length) controller.close();
    },
  });
}
