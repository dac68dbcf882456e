/** The runtime copies a chunk three times on its way out. At this size the copies stay in cache. */
const CHUNK_BYTES = 2 ** 19;
/** Just over the 16 MiB window of Brotli, the widest that HTTP uses. */
const POOL_BYTES = 2 ** 24 + CHUNK_BYTES;
/** The most that one call of `getRandomValues` fills. */
const RANDOM_BYTES = 65_536;

let pool: Uint8Array | undefined;
let filled = 0;

/** The pool is filled as far as it is read, so that a first small download does not wait for it. */
function randomBytes(start: number, end: number): Uint8Array {
  pool ??= new Uint8Array(POOL_BYTES);
  for (; filled < end; filled += RANDOM_BYTES) {
    crypto.getRandomValues(pool.subarray(filled, filled + RANDOM_BYTES));
  }
  return pool.subarray(start, end);
}

/**
 * Incompressible bytes, drawn from a pool that all of the isolate's downloads share, as fast as
 * the client takes them. A `FixedLengthStream` would cut the chunks into small writes, each of
 * which pays for the hop to the gateway.
 */
export function noise(length: number): ReadableStream {
  let sent = 0;
  const source: UnderlyingSource = {
    expectedLength: length,
    pull(controller) {
      const start = sent % POOL_BYTES;
      const chunk = randomBytes(start, start + Math.min(CHUNK_BYTES, length - sent));
      controller.enqueue(chunk);
      sent += chunk.length;
      if (sent === length) controller.close();
    },
  };
  return new ReadableStream(source, { highWaterMark: 0 });
}
