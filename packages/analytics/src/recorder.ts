import { errorMessage, log } from "@selvedge/platform/log";
import type { AnalyticsEvent, DatasetName } from "./datasets/index.ts";
import { clipText } from "./to-columns.ts";

/** Events of one dataset. A batch that arrives twice under one `id` counts once. */
export interface EventBatch {
  id: string;
  dataset: DatasetName;
  events: Record<string, unknown>[];
}

/** Where batches go: the analytics service binding. */
export interface EventSink {
  ingest(batch: EventBatch): Promise<unknown>;
}

interface Lifetime {
  waitUntil(promise: Promise<unknown>): void;
}

export const FLUSH_DELAY_MS = 250;
export const MAX_BATCH_EVENTS = 2000;
/** Bounds the memory that an outage of the analytics can take from the Worker that records. */
export const MAX_BUFFERED_EVENTS = 50_000;

const RETRY_DELAY_MS = 1000;
/** The runtime ends `waitUntil` work after 30 s, with no notice. A sender stops well before. */
const SENDER_LIFE_MS = 20_000;
const SENDER_LEASE_MS = 30_000;
/** Cloudflare lets a request call other Workers 32 times, and each batch is such a call. */
const SENDER_CALLS = 12;

/**
 * Collects an isolate's events and sends them in batches, off the request's path.
 *
 * ```ts
 * const recorder = new Recorder(); // at module level
 * recorder.record(env.ANALYTICS, ctx, "vitals", { time: Date.now(), path: "/", lcp: 812 });
 * ```
 *
 * Timers and promises die with the request that made them, so only plain data is shared: one
 * request at a time holds a lease to send, and the next takes over whatever it left.
 */
export class Recorder {
  readonly #open = new Map<DatasetName, EventBatch>();
  readonly #unacknowledged = new Set<EventBatch>();
  #buffered = 0;
  #dropped = 0;
  #leaseEnds = 0;

  record<D extends DatasetName>(
    sink: EventSink,
    ctx: Lifetime,
    dataset: D,
    event: AnalyticsEvent<D>,
  ): void {
    if (this.#buffered < MAX_BUFFERED_EVENTS) {
      this.#batchFor(dataset).events.push(clipText(dataset, event));
      this.#buffered++;
    } else {
      this.#dropped++;
    }
    const now = Date.now();
    if (now < this.#leaseEnds) return;
    this.#leaseEnds = now + SENDER_LEASE_MS;
    ctx.waitUntil(this.#sendUntilEmpty(sink, now + SENDER_LIFE_MS));
  }

  /** Sends everything recorded so far, and rejects if it cannot. Call it before a clean stop. */
  async drain(sink: EventSink): Promise<void> {
    this.#open.clear();
    // A batch that another request is sending goes again; its ID makes that harmless.
    for (const batch of [...this.#unacknowledged]) {
      if (!this.#unacknowledged.has(batch)) continue;
      await sink.ingest(batch);
      if (this.#unacknowledged.delete(batch)) this.#buffered -= batch.events.length;
    }
    if (this.#dropped > 0) {
      log("error", "analytics.events_dropped", { count: this.#dropped });
      this.#dropped = 0;
    }
  }

  #batchFor(dataset: DatasetName): EventBatch {
    const open = this.#open.get(dataset);
    if (open && open.events.length < MAX_BATCH_EVENTS) return open;
    const batch = { id: crypto.randomUUID(), dataset, events: [] };
    this.#open.set(dataset, batch);
    this.#unacknowledged.add(batch);
    return batch;
  }

  async #sendUntilEmpty(sink: EventSink, deadline: number): Promise<void> {
    let failure: unknown;
    let calls = 0;
    let isLast = false;
    while (this.#buffered > 0 && !isLast) {
      await new Promise((resolve) =>
        setTimeout(resolve, failure ? RETRY_DELAY_MS : FLUSH_DELAY_MS),
      );
      calls += failure ? 1 : this.#unacknowledged.size;
      isLast = calls >= SENDER_CALLS || Date.now() >= deadline;
      // Before the last send, so that whatever is recorded during it finds a new sender.
      if (isLast) this.#leaseEnds = 0;
      failure = await this.drain(sink).catch((error: unknown) => error);
    }
    if (!isLast) this.#leaseEnds = 0;
    if (failure) {
      log("warn", "analytics.unreachable", {
        error: errorMessage(failure),
        buffered: this.#buffered,
      });
    }
  }
}
