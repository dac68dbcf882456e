import { type ImagePayload, payloadOf } from "@selvedge/contract/images";
import type { Answer } from "@selvedge/http-cache/engine";
import { ImageError, MAX_SOURCE_BYTES, MAX_STREAMED_BYTES } from "@selvedge/image-url";
import { withDeadline } from "@selvedge/platform";
import { ChunkReader, streamFrom } from "@selvedge/platform/streams";
import { decoded } from "../../content-coding.ts";
import { bodyMemory } from "../../memory.ts";

/** Bytes read before a file's type is decided: an SVG may open with a long comment. */
export const PEEK_BYTES = 4096;
/** What a file of unknown length is first assumed to need. */
const TYPICAL_BYTES = 4_000_000;
/** How long a job waits for room to hold a file. */
const MAX_WAIT_MS = 30_000;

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
  readonly #lease = bodyMemory.lease();

  constructor(timeoutMs: number) {
    this.#timeoutMs = timeoutMs;
  }

  /** Streams a file whose length is known, so that a job holds no memory while it queues. */
  async stream(answer: Answer): Promise<Input> {
    await answer.body.measure?.();
    const length = this.#lengthOf(answer, MAX_STREAMED_BYTES);
    if (length === undefined) {
      const bytes = await this.buffer(answer);
      return { ...payloadOf(bytes), start: bytes.subarray(0, PEEK_BYTES) };
    }
    this.#total += length;
    const reader = readerOf(answer);
    const chunks = await this.#readUpTo(reader, PEEK_BYTES);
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

  /** Reads a whole file, once there is room for it. If none comes, the body is left unread. */
  async buffer(answer: Answer): Promise<Uint8Array> {
    const expected = this.#buffered + (this.#lengthOf(answer, MAX_SOURCE_BYTES) ?? TYPICAL_BYTES);
    await this.#reserve(expected);
    const chunks = await this.#readUpTo(readerOf(answer), Infinity, async (count) => {
      this.#total += count;
      if (this.#total > MAX_SOURCE_BYTES) throw tooBig(MAX_SOURCE_BYTES);
      this.#buffered += count;
      if (this.#buffered > expected) await this.#reserve(this.#buffered);
    });
    this.#lease.set(this.#buffered);
    return new Blob(chunks).bytes();
  }

  [Symbol.dispose](): void {
    this.#lease[Symbol.dispose]();
  }

  /** Twice the bytes, as a file's chunks are joined. */
  async #reserve(bytes: number): Promise<void> {
    if (await this.#lease.reserve(2 * bytes, MAX_WAIT_MS)) return;
    throw new ImageError("busy", "Too many large images are being read. Try again shortly");
  }

  /** The decoded length, if the head gives it. Refuses at once what is over the limit. */
  #lengthOf({ head, body }: Answer, limit: number): number | undefined {
    if (this.#total + (body.size ?? 0) > limit) throw tooBig(limit);
    return head.headers.has("content-encoding") ? undefined : body.size;
  }

  async #readUpTo(reader: ChunkReader, wanted: number, count?: (bytes: number) => Promise<void>) {
    const chunks: Uint8Array[] = [];
    try {
      for (let size = 0; size < wanted; ) {
        const bytes = await this.#next(reader);
        if (!bytes) break;
        await count?.(bytes.length);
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
  return new ChunkReader(decoded(body.open(), headers) ?? new Blob().stream());
}

export function cutOff(cause?: unknown): ImageError {
  return new ImageError("downloadCutOff", "The source's download was cut off", { cause });
}

function tooBig(limit: number): ImageError {
  const files =
    limit === MAX_STREAMED_BYTES
      ? "A source and its overlays"
      : "Overlays, and a source of unknown length,";
  return new ImageError("fileTooBig", `${files} may have ${limit / 1e6} MB in all`);
}
