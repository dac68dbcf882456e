const READ_BYTES = 64 * 1024;

/** The bytes from `start` up to, but without, `end`. */
export interface ByteRange {
  start: number;
  end: number;
}

/** Reads in pieces of up to 64 KiB, which costs a tenth of the default reader's small ones. */
export class ChunkReader {
  readonly #reader: ReadableStreamBYOBReader;
  /** Gone once the stream has ended. */
  #buffer: ArrayBuffer | undefined = new ArrayBuffer(READ_BYTES);

  constructor(stream: ReadableStream) {
    this.#reader = stream.getReader({ mode: "byob" });
  }

  /** The next bytes, which the caller may keep, or undefined at the end. */
  async read(): Promise<Uint8Array | undefined> {
    if (!this.#buffer) return undefined;
    const { done, value } = await this.#reader.read(new Uint8Array(this.#buffer));
    this.#buffer = done ? undefined : value.buffer;
    return done ? undefined : value.slice();
  }

  cancel(): void {
    this.#reader.cancel().catch(ignore);
  }
}

/** For the failure of cleaning up a stream whose other end has already gone. */
export function ignore(): void {}

/** The length that a message declares, if it does. */
export function declaredLength(headers: Headers): number | undefined {
  const length = headers.get("content-length");
  return length === null ? undefined : Number(length);
}

/** A pipe that fails if it is closed short of `length`, and gives a response its Content-Length. */
export function pipeOf(length: number | undefined): IdentityTransformStream {
  return length === undefined ? new IdentityTransformStream() : new FixedLengthStream(length);
}

/** Writes the bytes of `source` that lie in `range`, and leaves `writer` open. */
export async function copyRange(
  source: ReadableStream,
  { start, end }: ByteRange,
  writer: WritableStreamDefaultWriter,
): Promise<void> {
  const reader = new ChunkReader(source);
  try {
    for (let offset = 0; offset < end; ) {
      const bytes = await reader.read();
      if (!bytes) return;
      const wanted = bytes.subarray(Math.max(0, start - offset), end - offset);
      if (wanted.length > 0) await writer.write(wanted);
      offset += bytes.length;
    }
  } finally {
    reader.cancel();
  }
}

/** A stream of what `produce` writes. If that fails, the stream breaks off instead of ending. */
export function streamFrom(
  length: number | undefined,
  produce: (writer: WritableStreamDefaultWriter) => Promise<void>,
): { stream: ReadableStream; finished: Promise<void> } {
  const { readable, writable } = pipeOf(length);
  const writer = writable.getWriter();
  const finished = produce(writer)
    .then(() => writer.close())
    .catch((error: unknown) => writer.abort(error).catch(ignore));
  return { stream: readable, finished };
}
