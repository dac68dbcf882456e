/** The only codings that the origin is offered, under the names that the runtime has for them. */
const COMPRESSION_FORMATS = new Map([
  ["gzip", "gzip"],
  ["br", "brotli"],
]);

/**
 * Marks a body that a stage has decoded or changed, and that may be compressed whoever asked: the
 * origin had compressed it, or it is shared. It is removed before the response leaves.
 */
export const MAY_COMPRESS_HEADER = "selvedge-may-compress";

export function isDecodable(headers: Headers): boolean {
  const coding = headers.get("content-encoding");
  return coding === null || COMPRESSION_FORMATS.has(coding);
}

export function decoded(body: ReadableStream | null, headers: Headers): ReadableStream | null {
  const format = COMPRESSION_FORMATS.get(headers.get("content-encoding") ?? "");
  // The runtime's types do not list "brotli" yet.
  return body && format ? body.pipeThrough(new DecompressionStream(format as "gzip")) : body;
}
