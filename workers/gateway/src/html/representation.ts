/** The statuses that are not a page to look at: partial content, redirects and empty answers. */
const isPageStatus = (status: number) => status === 200 || status === 203 || status >= 400;

/** Headers that hold only for the origin's exact bytes. */
const BYTE_EXACT_FIELDS = [
  "content-length",
  "accept-ranges",
  "content-digest",
  "repr-digest",
  "content-md5",
  "digest",
];

/** The only codings that the origin is offered, under the names that the runtime has for them. */
const COMPRESSION_FORMATS = new Map([
  ["gzip", "gzip"],
  ["br", "brotli"],
]);

/** Whether a response is a page that HTMLRewriter can read, and that the origin lets us change. */
export function isRewritable({ status, headers }: Response): boolean {
  const type = headers.get("content-type") ?? "";
  const coding = headers.get("content-encoding");
  return (
    /^text\/html\s*(;|$)/i.test(type) &&
    isPageStatus(status) &&
    (coding === null || COMPRESSION_FORMATS.has(coding)) &&
    !/\bno-transform\b/i.test(headers.get("cache-control") ?? "") &&
    !/^attachment/i.test(headers.get("content-disposition") ?? "") &&
    isAsciiCompatible(/charset="?([^";\s]*)/i.exec(type)?.[1] ?? "utf-8")
  );
}

function isAsciiCompatible(charset: string): boolean {
  try {
    return !/^(utf-16|iso-2022)/.test(new TextDecoder(charset).encoding);
  } catch {
    return false;
  }
}

export function decodedBody({ body, headers }: Response): ReadableStream | null {
  const format = COMPRESSION_FORMATS.get(headers.get("content-encoding") ?? "");
  // The runtime's types do not list "brotli" yet.
  return body && format ? body.pipeThrough(new DecompressionStream(format as "gzip")) : body;
}

/** A weak ETag still validates the rewritten page, but no longer vouches for a byte range of it. */
export function forgetOriginalBytes(headers: Headers): void {
  for (const name of BYTE_EXACT_FIELDS) headers.delete(name);
  const etag = headers.get("etag");
  if (etag && !etag.startsWith("W/")) headers.set("etag", `W/${etag}`);
}
