import { Decompress } from "fflate";

/** How much of a body is read, after decompression. Bounds memory and CPU per request. */
export const MAX_BODY_BYTES = 128 * 1024;

/** Deflate expands at most about 1,000 times, so one step yields at most about 256 KB. */
const INFLATE_STEP_BYTES = 256;
const GLIMPSE_BYTES = 16;
const COMPRESSED = new Set(["gzip", "x-gzip", "deflate"]);

interface Start {
  bytes: Uint8Array;
  truncated: boolean;
}

const decoder = new TextDecoder();

/** The start of a body of any type, read from a clone so that the request can still be sent. */
export async function bodyText(request: Request): Promise<{ text: string; truncated: boolean }> {
  const stream = request.body && request.clone().body;
  if (!stream) return { text: "", truncated: false };
  const sent = await readStart(stream, MAX_BODY_BYTES);

  const encoding = request.headers.get("content-encoding")?.toLowerCase() || "identity";
  if (encoding === "identity")
    return { text: decoder.decode(sent.bytes), truncated: sent.truncated };
  const inflated = COMPRESSED.has(encoding) ? inflateStart(sent.bytes) : undefined;
  // A server that ignores Content-Encoding reads the bytes as they came.
  if (!inflated?.bytes.length) return { text: decoder.decode(sent.bytes), truncated: true };
  return { text: decoder.decode(inflated.bytes), truncated: sent.truncated || inflated.truncated };
}

/** A glimpse of a body as it was sent, which waits for no more than its first chunk. */
export async function firstBytes(request: Request): Promise<string> {
  const stream = request.clone().body;
  if (!stream) return "";
  const { bytes } = await readStart(stream, 0);
  // As a stream, so that a byte order mark which is cut short reads as nothing yet.
  return new TextDecoder().decode(bytes.subarray(0, GLIMPSE_BYTES), { stream: true });
}

/** Reads until past `limit`. A stream that breaks gives what came before, as truncated. */
async function readStart(stream: ReadableStream<Uint8Array>, limit: number): Promise<Start> {
  const reader = stream.getReader();
  const chunks = new Chunks();
  while (chunks.length <= limit) {
    const chunk = await reader.read().catch(() => undefined);
    if (!chunk) break;
    if (chunk.done) return { bytes: chunks.join(), truncated: false };
    chunks.add(chunk.value);
  }
  // Not awaited: cancelling one branch of a tee settles only when the other branch ends.
  reader.cancel().catch(() => {});
  return { bytes: chunks.join(), truncated: true };
}

/**
 * workerd's `DecompressionStream` will not do: it inflates all that it is given at once, and an
 * error near the end discards the text before it.
 */
function inflateStart(compressed: Uint8Array): Start {
  const chunks = new Chunks();
  const inflater = new Decompress((chunk) => chunks.add(chunk));
  try {
    for (let at = 0; at < compressed.length && !chunks.overflowed; at += INFLATE_STEP_BYTES) {
      const end = at + INFLATE_STEP_BYTES;
      inflater.push(compressed.subarray(at, end), end >= compressed.length);
    }
    return { bytes: chunks.join(), truncated: chunks.overflowed };
  } catch {
    return { bytes: chunks.join(), truncated: true };
  }
}

class Chunks {
  readonly #chunks: Uint8Array[] = [];
  #length = 0;

  get length(): number {
    return this.#length;
  }

  get overflowed(): boolean {
    return this.#length > MAX_BODY_BYTES;
  }

  add(chunk: Uint8Array): void {
    this.#chunks.push(chunk);
    this.#length += chunk.length;
  }

  /** The first `MAX_BODY_BYTES`. */
  join(): Uint8Array {
    const bytes = new Uint8Array(Math.min(this.#length, MAX_BODY_BYTES));
    let at = 0;
    for (const chunk of this.#chunks) {
      const part = chunk.subarray(0, bytes.length - at);
      bytes.set(part, at);
      at += part.length;
    }
    return bytes;
  }
}
