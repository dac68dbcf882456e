import {
  type ByteRange,
  copyRange,
  declaredLength,
  ignore,
  streamFrom,
} from "@selvedge/platform/streams";

/** A body that has not been read yet. It must be opened or discarded. */
export interface Body {
  size: number | undefined;
  /** All of it, if it is in memory. */
  bytes?: Uint8Array;
  /** Waits a little for a download of unknown length to end, and sets `size` if it does. */
  measure?(): Promise<void>;
  open(range?: ByteRange): ReadableStream | null;
  discard(): void;
}

export function bodyOf({ body, headers }: Response): Body {
  return bodyOfStream(body, declaredLength(headers));
}

export function bodyOfStream(stream: ReadableStream | null, size: number | undefined): Body {
  return {
    size,
    open: (range) =>
      stream && range
        ? streamFrom(range.end - range.start, (writer) => copyRange(stream, range, writer)).stream
        : stream,
    discard: () => void stream?.cancel().catch(ignore),
  };
}

export function bodyOfBytes(bytes: Uint8Array): Body {
  return {
    size: bytes.length,
    bytes,
    open: (range) => new Response(bytes.subarray(range?.start, range?.end)).body,
    discard: ignore,
  };
}
