import { SNIFF_BYTES, sniffFormat } from "@selvedge/image-url";
import { boundaryOf, partsOf } from "@selvedge/platform/multipart";
import { Unscreenable } from "./unscreenable.ts";

/** An image, or a form that may hold some. It is in memory twice while it is checked. */
const MAX_SCREENED_BYTES = 20_000_000;
/** Images in one form. Each is a decode. */
const MAX_IMAGES_PER_BODY = 32;

/** Resolves when there is room for the bytes read so far. */
type Hold = (bytes: number) => Promise<void>;

const tooLarge = () => new Unscreenable(`it is over the limit of ${MAX_SCREENED_BYTES} bytes`);

/**
 * The images in a body: itself, or parts of its form. They are known by their first bytes,
 * whatever type they claim, and any other body is read no further than that.
 */
export async function imagesIn(
  body: ReadableStream<Uint8Array>,
  headers: Headers,
  hold: Hold,
): Promise<Uint8Array[]> {
  const boundary = boundaryOf(headers.get("content-type"));
  const coding = headers.get("content-encoding")?.toLowerCase() ?? "identity";
  const isPacked = coding === "gzip" || coding === "deflate";
  const reader = (isPacked ? body.pipeThrough(new DecompressionStream(coding)) : body).getReader();
  try {
    const head = await readOn(reader, new Uint8Array(), SNIFF_BYTES);
    const isImage = sniffFormat(head) !== undefined;
    if (!isImage && !isPacked && coding !== "identity") {
      throw new Unscreenable("its content encoding is neither gzip nor deflate");
    }
    if (!isImage && boundary === undefined) return [];
    if (Number(headers.get("content-length")) > MAX_SCREENED_BYTES) throw tooLarge();
    const bytes = await readOn(reader, head, MAX_SCREENED_BYTES + 1, hold);
    if (bytes.length > MAX_SCREENED_BYTES) throw tooLarge();
    // A form whose preamble looks like an image is still a form to the origin.
    return [
      ...(boundary === undefined ? [] : imageParts(bytes, boundary)),
      ...(isImage ? [bytes] : []),
    ];
  } finally {
    // Not awaited: cancelling one branch of a tee settles only when the other branch ends.
    reader.cancel().catch(() => {});
  }
}

/** `start` and what follows it, up to the end of the stream or the chunk that reaches `length`. */
async function readOn(
  reader: ReadableStreamDefaultReader<Uint8Array>,
  start: Uint8Array,
  length: number,
  hold?: Hold,
): Promise<Uint8Array> {
  const chunks = [start];
  let total = start.length;
  while (total < length) {
    const { done, value } = await reader.read();
    if (done) break;
    chunks.push(value);
    total += value.length;
    await hold?.(total);
  }
  const bytes = new Uint8Array(total);
  let at = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, at);
    at += chunk.length;
  }
  return bytes;
}

function imageParts(form: Uint8Array, boundary: string): Uint8Array[] {
  const images = partsOf(form, boundary)
    .map((part) => part.content)
    .filter((content) => sniffFormat(content))
    .take(MAX_IMAGES_PER_BODY + 1)
    .toArray();
  if (images.length > MAX_IMAGES_PER_BODY) {
    throw new Unscreenable(`it holds over ${MAX_IMAGES_PER_BODY} images`);
  }
  return images;
}
