import { type ImagePayload, payloadOf } from "@selvedge/contract/images";
import { ImageError, MAX_SOURCE_BYTES } from "@selvedge/image-url";
import { withDeadline } from "@selvedge/platform";
import type { Answer } from "../cache/answer.ts";
import { ChunkReader, streamFrom } from "../cache/streams.ts";
import { decodedBody } from "../html/representation.ts";

/** Bytes read before a file's type is decided: an SVG may open with a long comment. */
export const PEEK_BYTES = 4096;
/** Bytes that all of an isolate's image jobs may hold at once; most hold none, as they stream. */
export const MAX_HELD_BYTES = 48_000_000;

let heldInIsolate = 0;

/** A file on its way to the images Worker. */
export interface Input extends ImagePayload {
  /** Its first bytes, or all of a short one. */
  start: Uint8Array;
}

/** Reads the files of one job, within that job's limit and the isolate's. */
export class InputReader implements Disposable {
  /** A file broke off after it had been handed on. */
  wasCutOff = false;
  readonly #timeoutMs: number;
  #total = 0;
  #buffered = 0;
  #held = 0;

  constructor(timeoutMs: number) {
    this.#timeoutMs = timeoutMs;
  }

  /** Streams a file whose length is known, so that a job holds no memory while it queues. */
  async stream(answer: Answer): Promise<Input> {
    const length = this.#lengthOf(answer);
    if (length === undefined) {
      const bytes = await this.buffer(answer);
      return { ...payloadOf(bytes), start: bytes.subarray(0, PEEK_BYTES) };
    }
    this.#total += length;
    const reader = readerOf(answer);
    const chunks = await this.#readUpTo(reader, PEEK_BYTES, () => {});
    const start = await new Blob(chunks).bytes();
    const { stream } = streamFrom(length, async (writer) => {
      try {
        for (let bytes: Uint8Array | undefined = start; bytes; bytes = await this.#next(reader)) {
          await writer.write(bytes);
        }
      } finally {
        reader.cancel();
      }
    });
    return { stream, length, start };
  }

  async buffer(answer: Answer): Promise<Uint8Array> {
    this.#lengthOf(answer);
    const chunks = await this.#readUpTo(readerOf(answer), Infinity, (count) => {
      this.#total += count;
      if (this.#total > MAX_SOURCE_BYTES) throw tooBig();
      this.#buffered += count;
      if (!this.reserve(this.#buffered)) {
        throw new ImageError("busy", "Too many large images are being read. Try again shortly");
      }
    });
    return new Blob(chunks).bytes();
  }

  /** Raises this job's share of the isolate's memory to `bytes`, if there is room. */
  reserve(bytes: number): boolean {
    const more = Math.max(0, bytes - this.#held);
    if (heldInIsolate + more > MAX_HELD_BYTES) return false;
    heldInIsolate += more;
    this.#held += more;
    return true;
  }

  [Symbol.dispose](): void {
    heldInIsolate -= this.#held;
    this.#held = 0;
  }

  /** The decoded length, if the head gives it. Refuses at once what is over the limit. */
  #lengthOf({ head, body }: Answer): number | undefined {
    if (this.#total + (body.size ?? 0) > MAX_SOURCE_BYTES) {
      body.discard();
      throw tooBig();
    }
    return head.headers.has("content-encoding") ? undefined : body.size;
  }

  async #readUpTo(reader: ChunkReader, wanted: number, count: (bytes: number) => void) {
    const chunks: Uint8Array[] = [];
    try {
      for (let size = 0; size < wanted; ) {
        const bytes = await this.#next(reader);
        if (!bytes) break;
        count(bytes.length);
        chunks.push(bytes);
        size += bytes.length;
      }
    } catch (error) {
      reader.cancel();
      throw error;
    }
    return chunks;
  }

  #next(reader: ChunkReader): Promise<Uint8Array | undefined> {
    return withDeadline(reader.read(), this.#timeoutMs).catch((cause: unknown) => {
      this.wasCutOff = true;
      throw cutOff(cause);
    });
  }
}

function readerOf({ head: { headers }, body }: Answer): ChunkReader {
  const response = new Response(body.open(), { headers, encodeBody: "manual" });
  return new ChunkReader(decodedBody(response) ?? new Blob().stream());
}

export function cutOff(cause?: unknown): ImageError {
  return new ImageError("downloadCutOff", "The source's download was cut off", { cause });
}

function tooBig(): ImageError {
  const message = `A source and its overlays may have ${MAX_SOURCE_BYTES} bytes in all`;
  return new ImageError("fileTooBig", message);
}
