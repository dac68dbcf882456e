import { availableParallelism, totalmem } from "node:os";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { ask } from "./ask.ts";
import type { WorkerdProcess } from "./workerd-process.ts";

/** A busy gateway process takes about half of this. */
const BYTES_PER_GATEWAY = 512 * 2 ** 20;
const MOST_BY_DEFAULT = 8;

/** One for each core, as far as the memory allows. */
export function defaultGateways(): number {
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
  readonly #create: () => Gateway;
  #serving: Gateway[] = [];
  /** These include the ones that are starting or draining. */
  readonly #all = new Set<Gateway>();

  constructor(create: () => Gateway) {
    this.#create = create;
  }

  get processes(): WorkerdProcess[] {
    return this.#serving.map(({ process }) => process);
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

  /** Lets every process finish its requests and save its counts, within `graceMs`. */
  async stop(graceMs: number): Promise<void> {
    await Promise.all(this.#serving.splice(0).map((gateway) => this.#drain(gateway, graceMs)));
    await Promise.all([...this.#all].map(({ process }) => end(process, graceMs)));
  }

  /**
   * SIGTERM makes workerd stop accepting, and the open call to `Lifecycle` keeps it alive until all
   * is saved. Resolves once it has been signalled.
   */
  async #drain(gateway: Gateway, graceMs: number): Promise<void> {
    const signal = AbortSignal.timeout(graceMs);
    const saved = await ask(gateway.socket, "/drain", { signal }).catch(() => undefined);
    if (saved) text(saved).catch(() => {});
    void gateway.process.stop(saved ? "SIGTERM" : "SIGKILL");
    void end(gateway.process, graceMs).then(() => this.#all.delete(gateway));
  }
}

async function end(process: WorkerdProcess, graceMs: number): Promise<void> {
  await Promise.race([process.closed, sleep(graceMs, undefined, { ref: false })]);
  await process.stop();
}
