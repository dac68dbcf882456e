import type { Fields, ResponseHead } from "./policy.ts";

/** The bytes from `start` up to, but without, `end`. */
interface ByteRange {
  start: number;
  end: number;
}

/**
 * The part of a complete response that the request asks for (RFC 9110, section 14), or undefined
 * for all of it. Several ranges at once are answered with the whole, as any server may.
 */
export function selectRange(
  request: Fields,
  response: ResponseHead,
  size: number,
): ByteRange | "unsatisfiable" | undefined {
  const [, first, last] = /^bytes=\s*(\d*)-(\d*)$/i.exec(request.get("range") ?? "") ?? [];
  if ((!first && !last) || response.status !== 200 || size === 0) return undefined;
  if (!ifRangeHolds(request.get("if-range"), response.headers)) return undefined;
  if (first && last && Number(last) < Number(first)) return undefined;

  const start = first ? Number(first) : Math.max(0, size - Number(last));
  const end = first && last ? Math.min(size, Number(last) + 1) : size;
  return start < size ? { start, end } : "unsatisfiable";
}

function ifRangeHolds(condition: string | null, response: Headers): boolean {
  if (condition === null) return true;
  if (condition.startsWith("W/")) return false;
  return condition === response.get("etag") || condition === response.get("last-modified");
}

/** Reads the Content-Range of a 206 with one part and a known size. */
export function parseContentRange(headers: Headers): (ByteRange & { size: number }) | undefined {
  const match = /^bytes (\d+)-(\d+)\/(\d+)$/i.exec(headers.get("content-range") ?? "");
  if (!match) return undefined;
  return { start: Number(match[1]), end: Number(match[2]) + 1, size: Number(match[3]) };
}

/** What the head of the complete response would be, judging by a 206, a 304 or any other. */
export function completeHead({ status, statusText, headers }: ResponseHead): ResponseHead {
  if (status !== 206 && status !== 304) return { status, statusText, headers };
  const complete = new Headers(headers);
  const size = parseContentRange(headers)?.size;
  complete.delete("content-range");
  if (size === undefined) complete.delete("content-length");
  else complete.set("content-length", String(size));
  return { status: 200, statusText: "OK", headers: complete };
}

/** The validator that guarantees the same bytes, so that a download can be resumed. */
export function strongValidator(headers: Headers): string | undefined {
  const etag = headers.get("etag");
  if (etag !== null) return etag.startsWith("W/") ? undefined : etag;
  return headers.get("last-modified") ?? undefined;
}
