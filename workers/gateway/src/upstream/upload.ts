import { withDeadline } from "@selvedge/platform";
import {
  ChunkReader,
  copyRange,
  declaredLength,
  ignore,
  pipeOf,
  streamFrom,
} from "@selvedge/platform/streams";

/** How long the rest of a refused upload is read, and how long the visitor may pause in it. */
const LINGER_MS = 30_000;
const LINGER_IDLE_MS = 2000;

/** A request's body on its way to the origin. */
export class Upload {
  readonly stream: ReadableStream;
  /** Resolves once the visitor has sent all, or has gone. */
  readonly ended: Promise<void>;
  #hasEnded = false;
  #isRefused = false;
  #readAt = Date.now();
  /** Gives up the write that is under way, which an origin that has stopped reading never takes. */
  #endWrite = ignore;

  constructor(body: ReadableStream, length: number | undefined, request: AbortController) {
    const { readable, writable } = pipeOf(length);
    this.stream = readable;
    this.ended = this.#pump(new ChunkReader(body), writable.getWriter())
      // Failing the stream is not enough: the runtime would end a chunked body as if it were whole.
      .catch((error: unknown) => request.abort(error))
      .finally(() => {
        this.#hasEnded = true;
      });
  }

  /**
   * Closing a connection on a client that is still sending resets it, and the response is lost. So
   * an early response is sent at once, but ends only when the visitor has stopped.
   */
  answeredWith(response: Response): Response {
    const { status, statusText, headers, body } = response;
    if (this.#hasEnded || status < 300 || !body) return response;
    const discarded = this.discardRest();
    const { stream } = streamFrom(declaredLength(headers), async (writer) => {
      await copyRange(body, { start: 0, end: Infinity }, writer);
      await discarded;
    });
    return new Response(stream, { status, statusText, headers, encodeBody: "manual" });
  }

  async discardRest(): Promise<void> {
    this.#isRefused = true;
    this.#endWrite();
    const deadline = Date.now() + LINGER_MS;
    do await withDeadline(this.ended, LINGER_IDLE_MS).catch(ignore);
    while (!this.#hasEnded && Date.now() < Math.min(deadline, this.#readAt + LINGER_IDLE_MS));
  }

  async #pump(reader: ChunkReader, writer: WritableStreamDefaultWriter): Promise<void> {
    let isWhole = true;
    for (let bytes = await reader.read(); bytes; bytes = await reader.read()) {
      this.#readAt = Date.now();
      isWhole &&= !this.#isRefused && (await this.#write(writer, bytes));
    }
    if (isWhole) writer.close().catch(ignore);
  }

  #write(writer: WritableStreamDefaultWriter, bytes: Uint8Array): Promise<boolean> {
    return new Promise((resolve) => {
      this.#endWrite = () => resolve(false);
      writer.write(bytes).then(() => resolve(true), this.#endWrite);
    });
  }
}
