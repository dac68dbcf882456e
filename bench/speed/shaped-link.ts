import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { parentPort, Worker, workerData } from "node:worker_threads";

/** How much a sender may have queued, like a router's buffer. It rides out this process's stalls. */
const QUEUE_MS = 60;
/** A timer may fire this late, which matters only to the small messages that measure latency. */
const TIMER_SLACK_MS = 1.5;
const SMALL_MESSAGE_BYTES = 1500;

/** One direction of a link that all connections share: bytes take their turn, then travel. */
class Lane {
  readonly #bytesPerMs: number;
  readonly #delayMs: number;
  readonly #inFlight: { arrives: number; to: Socket; chunk: Buffer }[] = [];
  #freeAt = 0;

  constructor(bitsPerSecond: number, delayMs: number) {
    this.#bytesPerMs = bitsPerSecond / 8000;
    this.#delayMs = delayMs;
  }

  carry(from: Socket, to: Socket): void {
    from.on("data", (chunk: Buffer) => {
      const now = performance.now();
      this.#freeAt = Math.max(this.#freeAt, now) + chunk.length / this.#bytesPerMs;
      const waiting = this.#inFlight.push({ arrives: this.#freeAt + this.#delayMs, to, chunk });
      if (waiting === 1) this.#deliver();
      if (this.#freeAt - now < QUEUE_MS) return;
      from.pause();
      setTimeout(() => from.resume(), this.#freeAt - now - QUEUE_MS * 0.75);
    });
    from.on("error", () => {}).on("close", () => to.destroy());
  }

  #deliver = (): void => {
    for (let next = this.#inFlight[0]; next; next = this.#inFlight[0]) {
      const wait = next.arrives - performance.now();
      if (wait > 0) {
        const slack = next.chunk.length < SMALL_MESSAGE_BYTES ? TIMER_SLACK_MS : 0;
        if (wait < slack) setImmediate(this.#deliver);
        else setTimeout(this.#deliver, wait - slack);
        return;
      }
      next.to.write(next.chunk);
      this.#inFlight.shift();
    }
  };
}

interface Link {
  origin: string;
  bitsPerSecond: number;
  roundTripMs: number;
}

async function relay({ origin, bitsPerSecond, roundTripMs }: Link): Promise<number> {
  const up = new Lane(bitsPerSecond, roundTripMs / 2);
  const down = new Lane(bitsPerSecond, roundTripMs / 2);
  const listener = createServer({ noDelay: true }, (client) => {
    const server = connect({
      host: "127.0.0.1",
      port: Number(new URL(origin).port),
      noDelay: true,
    });
    up.carry(client, server);
    down.carry(server, client);
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  return (listener.address() as AddressInfo).port;
}

/**
 * A loopback TCP relay to `origin` that carries `bitsPerSecond` of payload each way. It has a
 * thread of its own, because Playwright stalls this one while it takes in a copy of each upload.
 */
export async function startShapedLink(origin: string, bitsPerSecond: number, roundTripMs: number) {
  const link: Link = { origin, bitsPerSecond, roundTripMs };
  const thread = new Worker(import.meta.filename, { workerData: link });
  const [port] = await once(thread, "message");
  return { url: `http://127.0.0.1:${port}`, close: () => thread.terminate() };
}

parentPort?.postMessage(await relay(workerData));
