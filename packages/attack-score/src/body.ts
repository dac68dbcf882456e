import { jsonValues } from "./json-values.ts";
import { multipartValues } from "./multipart-values.ts";
import { addPairs, type Value } from "./values.ts";

/** How much of a body is scored, after decompression. Bounds memory and CPU per request. */
export const MAX_BODY_BYTES = 128 * 1024;

export interface BodyValues {
  values: Value[];
  /** Some of the body could have held text, and was not read. */
  truncated: boolean;
}

/** Gives `undefined` for a body that is to be scored whole. */
type Parser = (body: string, contentType: string) => Value[] | undefined;

const PARSERS: readonly (readonly [RegExp, Parser])[] = [
  [/^application\/x-www-form-urlencoded/i, (body) => addPairs([], "form", body.split("&"))],
  [/^multipart\//i, multipartValues],
  [/^[^;]*json/i, (body) => (/^\s*[[{"]/.test(body) ? jsonValues(body) : undefined)],
  [/^(?:text\/|application\/[^;]*(?:\bxml|graphql))/i, () => undefined],
  // With no declared type, only a NUL tells a file from text.
  [/^$/, (body) => (body.includes("\0") ? [] : undefined)],
];

const DECOMPRESSORS = new Map<string, "gzip" | "deflate">([
  ["gzip", "gzip"],
  ["x-gzip", "gzip"],
  ["deflate", "deflate"],
]);

const decoder = new TextDecoder();

/** The text values of a request's body, read from a clone so that the request can still be sent. */
export async function bodyValues(request: Request): Promise<BodyValues> {
  const contentType = request.headers.get("content-type") ?? "";
  const parse = PARSERS.find(([type]) => type.test(contentType))?.[1];
  if (!parse) return { values: [], truncated: false };

  const { text, truncated } = await bodyText(request);
  return { values: parse(text, contentType) ?? [{ part: "body", text }], truncated };
}

/** The start of a body of any type, decompressed, read from a clone. */
export async function bodyText(request: Request): Promise<{ text: string; truncated: boolean }> {
  const raw = request.body && request.clone().body;
  if (!raw) return { text: "", truncated: false };
  const encoding = request.headers.get("content-encoding")?.toLowerCase() || "identity";
  const format = DECOMPRESSORS.get(encoding);

  const sent = await readStart(raw);
  const read = format ? await readStart(decompress(sent.bytes, format)) : sent;
  const unknownEncoding = !format && encoding !== "identity";
  return {
    // A server that ignores Content-Encoding reads the bytes as they came.
    text: decoder.decode(read.bytes.length > 0 ? read.bytes : sent.bytes),
    truncated: sent.truncated || read.truncated || unknownEncoding,
  };
}

function decompress(bytes: Uint8Array, format: "gzip" | "deflate"): ReadableStream<Uint8Array> {
  return new Blob([bytes]).stream().pipeThrough(new DecompressionStream(format));
}

/** Reads up to the limit. A stream that breaks gives what came before, as truncated. */
async function readStart(stream: ReadableStream<Uint8Array>) {
  const reader = stream.getReader();
  const chunks: Uint8Array[] = [];
  let length = 0;
  let complete = false;
  while (length <= MAX_BODY_BYTES) {
    const chunk = await reader.read().catch(() => undefined);
    complete = chunk?.done ?? false;
    if (!chunk?.value) break;
    chunks.push(chunk.value);
    length += chunk.value.length;
  }
  // Not awaited: cancelling one branch of a tee settles only when the other branch ends.
  if (!complete) reader.cancel().catch(() => {});

  const bytes = new Uint8Array(Math.min(length, MAX_BODY_BYTES));
  let at = 0;
  for (const chunk of chunks) {
    const part = chunk.subarray(0, bytes.length - at);
    bytes.set(part, at);
    at += part.length;
  }
  return { bytes, truncated: !complete };
}
