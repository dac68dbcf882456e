import type { IncomingMessage } from "node:http";
import { availableParallelism, totalmem } from "node:os";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { Config } from "@selvedge/config";
import type { Counts } from "@selvedge/contract/supervisor";
import { ask } from "./ask.ts";
import type { Metrics } from "./metrics.ts";
import type { WorkerdProcess } from "./workerd-process.ts";

/** A busy gateway process takes about half of this. */
const BYTES_PER_GATEWAY = 512 * 2 ** 20;
const MOST_BY_DEFAULT = 8;
const ANSWER_WITHIN_MS = 15_000;
const COUNTS_WITHIN_MS = 2_000;

/** By default, one for each core, as far as the memory allows. */
export function gatewayCount({ gateways }: Config): number {
  if (gateways) return gateways;
  const memory = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
  const affordable = Math.max(1, Math.floor(memory / BYTES_PER_GATEWAY));
  return Math.min(availableParallelism(), affordable, MOST_BY_DEFAULT);
}

export interface Gateway {
  process: WorkerdProcess;
  /** The socket of its `Lifecycle` entrypoint. */
  socket: string;
}

/** The gateway processes, which take connections from one listening socket. */
export class Gateways {
  readonly #metrics: Metrics;
  readonly #create: () => Gateway;
  #serving: Gateway[] = [];
  /** These include the ones that are starting or draining. */
  readonly #all = new Set<Gateway>();

  constructor(metrics: Metrics, create: () => Gateway) {
    this.#metrics = metrics;
    this.#create = create;
  }

  get processes(): WorkerdProcess[] {
    return this.#serving.map(({ process }) => process);
  }

  /** With those that are starting or draining. */
  get count(): number {
    return this.#all.size;
  }

  /** Starts new processes, and then gives the old ones `graceMs` to finish their requests. */
  async replace(count: number, graceMs: number): Promise<void> {
    const fresh = Array.from({ length: count }, this.#create);
    for (const gateway of fresh) this.#all.add(gateway);
    const starts = await Promise.allSettled(fresh.map(({ process }) => process.start()));
    const failure = starts.find((start) => start.status === "rejected");
    const spent = failure ? fresh : this.#serving;
    if (!failure) this.#serving = fresh;
    await Promise.all(spent.map((gateway) => this.#drain(gateway, graceMs)));
    if (failure) throw failure.reason;
  }

  /**
   * Resolves once no process can serve as if it had not heard this. One that does not answer is
   * killed, and its successor starts with nothing that could be outdated.
   */
  async tell(path: string, body?: string): Promise<void> {
    const signal = AbortSignal.timeout(ANSWER_WITHIN_MS);
    await Promise.all(
      [...this.#all].map(async ({ process, socket }) => {
        try {
          if (!process.isWanted) return;
          await process.start();
          (await ask(socket, path, { body, signal })).resume();
        } catch {
          if (process.isWanted) process.kill();
        }
      }),
    );
  }

  /** Gives the JSON with which any one process answers. */
  async askOne<T>(path: string, body: string): Promise<T> {
    const [gateway] = this.#serving;
    if (!gateway) throw new Error("No gateway is running");
    return (await json(await ask(gateway.socket, path, { body }))) as T;
  }

  /** Moves what each process has counted into the metrics. */
  async collectCounts(): Promise<void> {
    const collected = this.#serving.map(({ socket }) =>
      ask(socket, "/counts").then((reply) => this.#addCounts(reply)),
    );
    await Promise.race([
      Promise.allSettled(collected),
      sleep(COUNTS_WITHIN_MS, undefined, { ref: false }),
    ]);
  }

  /** Lets every process finish its requests and save its counts, within `graceMs`. */
  async stop(graceMs: number): Promise<void> {
    await Promise.all(this.#serving.splice(0).map((gateway) => this.#drain(gateway, graceMs)));
    await Promise.all([...this.#all].map(({ process }) => end(process, graceMs)));
  }

  async #addCounts(reply: IncomingMessage): Promise<void> {
    this.#metrics.add((await json(reply).catch(() => ({}))) as Counts);
  }

  /**
   * SIGTERM makes workerd stop accepting, and the open call to `Lifecycle` keeps it alive until all
   * is saved. Resolves once it has been signalled.
   */
  async #drain(gateway: Gateway, graceMs: number): Promise<void> {
    const signal = AbortSignal.timeout(graceMs);
    const saved = await ask(gateway.socket, `/drain?within=${graceMs}`, { signal }).catch(
      () => undefined,
    );
    if (saved) void this.#addCounts(saved);
    void gateway.process.stop(saved ? "SIGTERM" : "SIGKILL");
    void end(gateway.process, graceMs).then(() => this.#all.delete(gateway));
  }
}

async function end(process: WorkerdProcess, graceMs: number): Promise<void> {
  await Promise.race([process.closed, sleep(graceMs, undefined, { ref: false })]);
  await process.stop();
}
