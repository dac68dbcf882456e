import { Spool, type SpoolBudget, variantOf } from "@selvedge/http-cache";
import type { OriginFailure } from "../origin/failure.ts";
import type { Lookup } from "./lookup.ts";
import { Signal } from "./signal.ts";
import type { Entry } from "./store.ts";

const HEARTBEAT_MS = 1000;
/** Cloudflare ends a request 30 s after its visitor leaves, and runs no cleanup when it does. */
const LOST_AFTER_MS = 15_000;

/** What the leader learnt from upstream. Followers may use the body only if there is an `entry`. */
export interface Arrival {
  entry?: Entry | undefined;
  /** The entry's body is the one already stored, so nothing comes through the spool. */
  isConfirmation?: boolean;
  status?: number | undefined;
  failure?: OriginFailure | undefined;
}

const budget: SpoolBudget = { used: 0 };
const flights = new Map<string, Set<Flight>>();
let sweptAt = 0;

/** One request to the upstream, which other requests of this isolate can wait for and read. */
export class Flight {
  readonly spool = new Spool(budget);
  /** For readers: the head has arrived, bytes have, or the flight has ended. */
  readonly progress = new Signal();
  /** For the download: a reader has moved or left. */
  readonly room = new Signal();
  readonly generation: number;
  arrival: Arrival | undefined;
  /** `cut off` is the upstream's doing; `lost` means that the download was given up or ended. */
  ending: "complete" | "cut off" | "lost" | undefined;
  /** An unsafe request changed the resource after this flight set out. */
  isSuperseded = false;
  /** The length that the upstream announced for a body which is being stored. */
  expectedSize: number | undefined;
  /** False while its response is not expected to be of use to other requests. */
  isJoinable: boolean;

  readonly #key: string;
  readonly #requestHeaders: Headers;
  #beatAt = Date.now();

  constructor({ key, request, purges }: Lookup, { isJoinable } = { isJoinable: true }) {
    this.isJoinable = isJoinable;
    this.#key = key;
    this.#requestHeaders = request.headers;
    this.generation = purges.generation;
    flights.set(key, (flights.get(key) ?? new Set()).add(this));
    if (this.#beatAt - sweptAt > LOST_AFTER_MS) {
      sweptAt = this.#beatAt;
      for (const flight of [...flights.values()].flatMap((set) => [...set])) flight.endIfLost();
    }
  }

  /** The flights under way for a key. */
  static under(key: string): Flight[] {
    return [...(flights.get(key) ?? [])];
  }

  /** It has every byte, and only the store has yet to take them. */
  get isLanding(): boolean {
    return !this.ending && (this.spool.isComplete || this.spool.size === this.expectedSize);
  }

  /** Whether the leader's request selects the same variant as one with these headers. */
  sharesVariant(vary: readonly string[], headers: Headers): boolean {
    return variantOf(vary, this.#requestHeaders) === variantOf(vary, headers);
  }

  /** Does the leader's work, showing that its request is alive, and ends the flight after it. */
  async fly(work: () => Promise<unknown>): Promise<void> {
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

  arrive(arrival: Arrival): void {
    this.arrival ??= arrival;
    this.progress.notify();
  }

  /** Waits for progress, or for a short while. */
  async next(): Promise<void> {
    await this.progress.wait();
    this.endIfLost();
  }

  endIfLost(): void {
    if (Date.now() - this.#beatAt > LOST_AFTER_MS) this.end("lost");
  }

  end(ending: NonNullable<Flight["ending"]>): void {
    this.ending ??= ending;
    this.spool.retire();
    const siblings = flights.get(this.#key);
    siblings?.delete(this);
    if (siblings?.size === 0) flights.delete(this.#key);
    this.arrive({});
  }
}
