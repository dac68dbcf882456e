import { parseHttpDate } from "./fields/http-date.ts";
import type { Fields, ResponseHead, StoredResponse } from "./policy.ts";

/** Request fields that make the answer less than the whole representation. */
const NARROWING_FIELDS = ["if-none-match", "if-modified-since", "range", "if-range"];

/** Fields that describe the stored bytes, which a 304 cannot change (RFC 9111, 3.2). */
const BODY_FIELDS = new Set(["content-length", "content-encoding", "content-range", "content-md5"]);

export function isNarrowed(request: Fields): boolean {
  return NARROWING_FIELDS.some((name) => request.has(name));
}

export function hasValidator({ status, headers }: StoredResponse): boolean {
  return status === 200 && ("etag" in headers || "last-modified" in headers);
}

/** The client's request, asking for the whole representation unless `stored` is still current. */
export function fillHeaders(request: Headers, stored?: StoredResponse): Headers {
  const headers = new Headers(request);
  for (const name of NARROWING_FIELDS) headers.delete(name);
  if (!stored || !hasValidator(stored)) return headers;

  const { etag, "last-modified": modified } = stored.headers;
  if (etag) headers.set("if-none-match", etag);
  // Some origins let either validator decide, and a date is the same for every variant.
  else if (modified) headers.set("if-modified-since", modified);
  // A browser's reload says no-cache, to which Express and others never answer 304.
  headers.delete("cache-control");
  headers.delete("pragma");
  return headers;
}

/** The stored response with the fields of the 304 that confirmed it (RFC 9111, 4.3.4). */
export function freshen(stored: StoredResponse, notModified: Headers): ResponseHead {
  const updates = [...notModified].filter(([name]) => !BODY_FIELDS.has(name));
  const replaced = new Set(["age", "date", ...updates.map(([name]) => name)]);
  const kept = Object.entries(stored.headers).filter(([name]) => !replaced.has(name));
  const headers = new Headers([...kept, ...updates]);
  return { status: stored.status, statusText: stored.statusText, headers };
}

/** Whether the client already holds this response, so that 304 answers it (RFC 9111, 4.3.2). */
export function isNotModified(request: Fields, response: ResponseHead, now: number): boolean {
  if (response.status !== 200) return false;
  const held = request.get("if-none-match");
  if (held !== null) {
    const [current] = opaqueTags(response.headers.get("etag"));
    return held === "*" || (current !== undefined && opaqueTags(held).includes(current));
  }
  const since = parseHttpDate(request.get("if-modified-since"), now);
  if (since === undefined) return false;
  const { headers } = response;
  const modified = parseHttpDate(headers.get("last-modified") ?? headers.get("date"), now);
  return modified !== undefined && modified <= since;
}

/** Entity tags for weak comparison. Unquoted ones are invalid but common, so they count too. */
function opaqueTags(value: string | null): string[] {
  return [...(value ?? "").matchAll(/(?:W\/)?("[^"]*"|[^\s,]+)/g)].map(([, tag = ""]) => tag);
}

/** Fields that hold only for the origin's exact bytes. */
const BYTE_EXACT_FIELDS = [
  "content-length",
  "accept-ranges",
  "content-digest",
  "repr-digest",
  "content-md5",
  "digest",
];

/** For a body that has been transformed. A weak ETag still validates it, but no range of it. */
export function forgetOriginalBytes(headers: Headers): void {
  for (const name of BYTE_EXACT_FIELDS) headers.delete(name);
  const etag = headers.get("etag");
  if (etag && !etag.startsWith("W/")) headers.set("etag", `W/${etag}`);
}
