/** The first bytes of a body, and whether it has more. */
export interface Start {
  bytes: Uint8Array;
  truncated: boolean;
}

/** Reads from a clone, so that the request can still be sent. */
export class BodyReader {
  readonly #reader: ReadableStreamDefaultReader<Uint8Array> | undefined;
  readonly #chunks = new Chunks();
  #isComplete = false;

  constructor(request: Request) {
    this.#reader = request.clone().body?.getReader();
  }

  /** Resolves to whether the body is longer than `limit`. A stream that breaks ends the reading. */
  async readPast(limit: number): Promise<boolean> {
    while (this.#chunks.length <= limit) {
      const chunk = this.#reader ? await this.#reader.read().catch(() => undefined) : END;
      if (!chunk || chunk.done) {
        this.#isComplete = Boolean(chunk);
        return false;
      }
      this.#chunks.add(chunk.value);
    }
    return true;
  }

  /** Stops reading, and gives at most `limit` bytes. */
  finish(limit: number): Start {
    // Not awaited: cancelling one branch of a tee settles only when the other branch ends.
    this.#reader?.cancel().catch(() => {});
    const truncated = !this.#isComplete || this.#chunks.length > limit;
    return { bytes: this.#chunks.join(limit), truncated };
  }
}

const END = { done: true } as const;

export class Chunks {
  readonly #chunks: Uint8Array[] = [];
  #length = 0;

  get length(): number {
    return this.#length;
  }

  add(chunk: Uint8Array): void {
    this.#chunks.push(chunk);
    this.#length += chunk.length;
  }

  /** The first `limit` bytes. */
  join(limit: number): Uint8Array {
    const bytes = new Uint8Array(Math.min(this.#length, limit));
    let at = 0;
    for (const chunk of this.#chunks) {
      const part = chunk.subarray(0, bytes.length - at);
      bytes.set(part, at);
      at += part.length;
    }
    return bytes;
  }
}
