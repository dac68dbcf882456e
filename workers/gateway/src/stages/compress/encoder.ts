import { constants, createBrotliCompress, createGzip, type Encoder } from "node:zlib";

export type Coding = "br" | "gzip";

const { BROTLI_PARAM_QUALITY, BROTLI_PARAM_LGWIN } = constants;
/** Brotli's own default takes a hundred times as long, and no visitor should wait for that. */
const QUICK = { [BROTLI_PARAM_QUALITY]: 5, [BROTLI_PARAM_LGWIN]: 19 };
const THOROUGH = { [BROTLI_PARAM_QUALITY]: 7, [BROTLI_PARAM_LGWIN]: 20 };
/** HTMLRewriter writes a few bytes at a time, and flushing each write would double a page's size. */
const BATCH_BYTES = 65_536;

function encoderFor(coding: Coding, isThorough: boolean): Encoder {
  return coding === "br"
    ? createBrotliCompress({
        flush: constants.BROTLI_OPERATION_FLUSH,
        params: isThorough ? THOROUGH : QUICK,
      })
    : createGzip({ flush: constants.Z_SYNC_FLUSH });
}

/**
 * Compresses as gzip or br, and sends on what has arrived whenever the input pauses. The runtime's
 * own compressors wait for a full buffer, which holds back the head of a streamed page.
 */
export function compressEagerly(
  body: ReadableStream,
  coding: Coding,
  isThorough = false,
): ReadableStream {
  const encoder = encoderFor(coding, isThorough);
  let batch: Uint8Array[] = [];
  let batchBytes = 0;
  let timer: ReturnType<typeof setTimeout> | null = null;
  let written: Promise<unknown> = Promise.resolve();

  function writeBatch(): void {
    clearTimeout(timer);
    const bytes = new Uint8Array(batchBytes);
    let offset = 0;
    for (const chunk of batch) {
      bytes.set(chunk, offset);
      offset += chunk.length;
    }
    [batch, batchBytes, timer] = [[], 0, null];
    written = new Promise((done) => encoder.write(bytes, done));
  }

  const transform = new TransformStream<Uint8Array, Uint8Array>({
    start(controller) {
      encoder.on("data", (chunk) => controller.enqueue(chunk));
      encoder.on("error", (error) => controller.error(error));
    },
    async transform(chunk) {
      batch.push(chunk);
      batchBytes += chunk.length;
      if (batchBytes >= BATCH_BYTES) writeBatch();
      else timer ??= setTimeout(writeBatch, 0);
      await written;
    },
    async flush() {
      writeBatch();
      await new Promise((ended) => encoder.on("end", ended).end());
    },
    cancel() {
      clearTimeout(timer);
      encoder.destroy();
    },
  });
  // The identity stream makes it a byte stream again.
  return body.pipeThrough(transform).pipeThrough(new IdentityTransformStream());
}
