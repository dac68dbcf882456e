import { withDeadline } from "@selvedge/platform";
import { ChunkReader, declaredLength, ignore, pipeOf } from "@selvedge/platform/streams";

/** The origin is not called until this much of a form has been cleared, or all of it. */
const HELD_BYTES = 1_000_000;
/** A client that is still sending sees a reset instead of a refusal, so the rest is read first. */
const LINGER_MS = 5000;

/**
 * A form on its way to the origin, which gets only what has been read and cleared. Its last bytes
 * wait for `finish`, so the origin never has a whole request that may yet be refused.
 */
export class HeldUpload {
  readonly #reader: ChunkReader;
  readonly #pipe: IdentityTransformStream;
  readonly #writer: WritableStreamDefaultWriter;
  readonly #started = Promise.withResolvers<ReadableStream>();
  #held: Uint8Array[] = [];
  #length = 0;
  #sent = 0;
  #isRefused = false;

  constructor(body: ReadableStream, headers: Headers) {
    this.#reader = new ChunkReader(body);
    this.#pipe = pipeOf(declaredLength(headers));
    this.#writer = this.#pipe.writable.getWriter();
  }

  /** The body for the origin, once there is some to send. */
  get started(): Promise<ReadableStream> {
    return this.#started.promise;
  }

  get isRefused(): boolean {
    return this.#isRefused;
  }

  async read(): Promise<Uint8Array | undefined> {
    const bytes = await this.#reader.read();
    if (bytes && !this.#isRefused) this.#held.push(bytes);
    this.#length += bytes?.length ?? 0;
    return bytes;
  }

  /** Declares that nothing read so far is a reason to refuse, but for the last `unchecked` bytes. */
  async clear(unchecked: number): Promise<void> {
    const cleared = this.#length - unchecked - (this.#held.at(-1)?.length ?? 0);
    if (cleared <= HELD_BYTES) return;
    const chunks: Uint8Array[] = [];
    for (const chunk of this.#held) {
      if (this.#sent + chunk.length > cleared) break;
      this.#sent += chunk.length;
      chunks.push(chunk);
    }
    this.#held.splice(0, chunks.length);
    await this.#send(chunks);
  }

  /** Sends all the rest, unchecked. */
  async finish(): Promise<void> {
    try {
      do await this.#send(this.#held.splice(0));
      while (await this.read());
      await this.#writer.close();
    } catch (error) {
      this.#writer.abort(error).catch(ignore);
    }
  }

  /** Breaks off the origin's request, if it has begun. Reading can go on. */
  refuse(): void {
    [this.#isRefused, this.#held] = [true, []];
    this.#writer.abort(new Error("Image screening refused the upload")).catch(ignore);
  }

  async discardRest(): Promise<void> {
    this.refuse();
    const drain = async () => {
      while (await this.read());
    };
    await withDeadline(drain(), LINGER_MS).catch(ignore);
  }

  async #send(chunks: Uint8Array[]): Promise<void> {
    if (this.#isRefused) return;
    this.#started.resolve(this.#pipe.readable);
    // If the origin has stopped reading, its own answer says why.
    for (const chunk of chunks) await this.#writer.write(chunk).catch(ignore);
  }
}
