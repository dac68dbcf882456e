import { Decompress } from "fflate";
import { BodyReader, Chunks, type Start } from "./body-reader.ts";
import { MAX_BODY_BYTES } from "./values.ts";

/** Deflate expands at most about 1,000 times, so one step yields at most about 256 KB. */
const INFLATE_STEP_BYTES = 256;
const GLIMPSE_BYTES = 16;
const COMPRESSED = new Set(["gzip", "x-gzip", "deflate"]);

const decoder = new TextDecoder();

/** The start of a body of any type, decompressed, as text. The request can still be sent. */
export async function bodyText(request: Request): Promise<{ text: string; truncated: boolean }> {
  if (!request.body) return { text: "", truncated: false };
  const { bytes, truncated } = await bodyStart(request);
  return { text: decoder.decode(bytes), truncated };
}

export async function bodyStart(request: Request): Promise<Start> {
  const reader = new BodyReader(request);
  await reader.readPast(MAX_BODY_BYTES);
  const sent = reader.finish(MAX_BODY_BYTES);

  const encoding = encodingOf(request);
  if (encoding === "identity") return sent;
  const inflated = COMPRESSED.has(encoding) ? inflateStart(sent.bytes) : undefined;
  // A server that ignores Content-Encoding reads the bytes as they came.
  if (!inflated?.bytes.length) return { bytes: sent.bytes, truncated: true };
  return { bytes: inflated.bytes, truncated: sent.truncated || inflated.truncated };
}

export function encodingOf(request: Request): string {
  return request.headers.get("content-encoding")?.toLowerCase() || "identity";
}

/** A glimpse of a body as it was sent, which waits for no more than its first chunk. */
export async function firstBytes(request: Request): Promise<string> {
  const reader = new BodyReader(request);
  await reader.readPast(0);
  // As a stream, so that a byte order mark which is cut short reads as nothing yet.
  return new TextDecoder().decode(reader.finish(GLIMPSE_BYTES).bytes, { stream: true });
}

/**
 * workerd's `DecompressionStream` will not do: it inflates all that it is given at once, and an
 * error near the end discards the text before it.
 */
function inflateStart(compressed: Uint8Array): Start {
  const chunks = new Chunks();
  const inflater = new Decompress((chunk) => chunks.add(chunk));
  let truncated = false;
  try {
    for (let at = 0; at < compressed.length && !truncated; at += INFLATE_STEP_BYTES) {
      const end = at + INFLATE_STEP_BYTES;
      inflater.push(compressed.subarray(at, end), end >= compressed.length);
      truncated = chunks.length > MAX_BODY_BYTES;
    }
  } catch {
    truncated = true;
  }
  return { bytes: chunks.join(MAX_BODY_BYTES), truncated };
}
