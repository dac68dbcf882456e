/** A client that has hung up is noticed only when something is written to it. */
const HEARTBEAT_MS = 250;

/** The event stream that answers one `execute`. It knows when nobody is reading it any more. */
export class ReplyStream {
  readonly #pipe = new IdentityTransformStream();
  readonly #writer = this.#pipe.writable.getWriter();
  readonly #wanted = Promise.withResolvers<void>();
  readonly #onGone: () => void;

  constructor(onGone: () => void) {
    this.#onGone = onGone;
  }

  /** Resolves once there is something to send, after which the status cannot be held back. */
  get wanted(): Promise<void> {
    return this.#wanted.promise;
  }

  /** `response`, with this stream's own events among its. `ended` is when all of it is sent. */
  carry(response: Response): { response: Response; ended: Promise<void> } {
    const heartbeat = setInterval(() => this.probe(), HEARTBEAT_MS);
    const pump = async () => {
      for await (const events of response.body ?? []) await this.#write(events);
      clearInterval(heartbeat);
      await this.#writer.close().catch(() => {});
    };
    return { response: new Response(this.#pipe.readable, response), ended: pump() };
  }

  /** Sends a comment, to learn whether the client is still there. */
  probe(): Promise<void> {
    return this.#write(new TextEncoder().encode(":\n\n"));
  }

  send(message: object): Promise<void> {
    const event = `event: message\ndata: ${JSON.stringify({ jsonrpc: "2.0", ...message })}\n\n`;
    return this.#write(new TextEncoder().encode(event));
  }

  #write(bytes: Uint8Array): Promise<void> {
    this.#wanted.resolve();
    return this.#writer.write(bytes).catch(this.#onGone);
  }
}
