import type { MemoryBudget } from "@selvedge/platform/lease";
import { Signal } from "@selvedge/platform/signal";
import { variantOf } from "../vary.ts";
import type { Entry } from "./entries.ts";
import type { Failure, Lookup } from "./lookup.ts";
import { Spool } from "./spool.ts";

const HEARTBEAT_MS = 1000;
/** Cloudflare ends a request 30 s after its visitor leaves, and runs no cleanup when it does. */
export const LOST_AFTER_MS = 15_000;

/** What the upstream said. Other requests may use the body only if there is an `entry`. */
export interface FillResult {
  entry?: Entry | undefined;
  /** The entry's body is the one already stored, so nothing comes through the spool. */
  isRevalidated?: boolean;
  status?: number | undefined;
  failure?: Failure | undefined;
}

/** One request to the upstream, which other requests of this isolate can wait for and read. */
export class Fill {
  readonly lookup: Lookup;
  readonly spool: Spool;
  /** For readers: the head has arrived, bytes have, or the fill has ended. */
  readonly progress = new Signal();
  /** For the download: a reader has moved or left. */
  readonly room = new Signal();
  result: FillResult | undefined;
  /** `cut off` is the upstream's doing; `lost` means that the download was given up or ended. */
  ending: "complete" | "cut off" | "lost" | undefined;
  /** An unsafe request changed the resource after this fill began. */
  isSuperseded = false;
  /** An anonymous request is checking whether its response is public. */
  isConfirming = false;
  /** False while its response is not expected to be of use to other requests. */
  isShared = true;
  /** The length that the upstream announced for a body which is being stored. */
  expectedSize: number | undefined;

  readonly #onEnd: () => void;
  #beatAt = Date.now();

  constructor(lookup: Lookup, budget: MemoryBudget, onEnd: () => void) {
    this.lookup = lookup;
    this.spool = new Spool(budget);
    this.#onEnd = onEnd;
  }

  /** It has every byte, and only the store has yet to take them. */
  get isCommitting(): boolean {
    return !this.ending && (this.spool.isComplete || this.spool.size === this.expectedSize);
  }

  /** Whether its request selects the same variant as this one. */
  sharesVariant({ variant, fields }: Lookup, vary: readonly string[]): boolean {
    const own = this.lookup;
    return own.variant === variant && variantOf(vary, own.fields) === variantOf(vary, fields);
  }

  /** Does the work, showing meanwhile that its request is alive, and then ends the fill. */
  async run(work: () => Promise<unknown>): Promise<void> {
    const heartbeat = setInterval(() => {
      this.#beatAt = Date.now();
    }, HEARTBEAT_MS);
    try {
      await work();
    } finally {
      clearInterval(heartbeat);
      this.end("complete");
    }
  }

  settle(result: FillResult): void {
    this.result ??= result;
    this.progress.notify();
  }

  /** Waits for as long as the condition holds and the fill goes on. */
  async waitWhile(condition: () => boolean, patienceMs = Infinity): Promise<void> {
    const deadline = Date.now() + patienceMs;
    while (!this.ending && condition() && Date.now() < deadline) await this.next();
  }

  /** Waits for progress, or for a short while. */
  async next(): Promise<void> {
    await this.progress.wait();
    this.endIfLost();
  }

  endIfLost(): void {
    if (Date.now() - this.#beatAt > LOST_AFTER_MS) this.end("lost");
  }

  end(ending: NonNullable<Fill["ending"]>): void {
    this.ending ??= ending;
    this.spool.retire();
    this.#onEnd();
    this.settle({});
  }
}
