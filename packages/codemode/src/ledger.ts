import { clip } from "@selvedge/openapi-index";
import { type Limits, MAX_BODY_BYTES, MAX_TOTAL_BYTES } from "./limits.ts";
import type { RequestRecord } from "./options.ts";

const MAX_RECORDED_PATH_LENGTH = 500;
const MAX_NOTICES = 10;
/** The part of a script's time that is kept back, so that it can catch a slow upstream's error. */
const CATCH_MARGIN_MS = 500;

export type Intent = Pick<RequestRecord, "target" | "method" | "path" | "write">;

/** What one script has spent and done. Closing it aborts whatever is still under way. */
export class Ledger {
  readonly records: RequestRecord[] = [];
  readonly notices = new Set<string>();
  readonly #limits: Limits;
  readonly #abort = new AbortController();
  readonly #cleanUps: (() => Promise<void>)[] = [];
  #deadline: number;
  #requests = 0;
  #bytes = 0;

  constructor(limits: Limits) {
    this.#limits = limits;
    this.#deadline = Date.now() + limits.timeoutMs;
  }

  get signal(): AbortSignal {
    return this.#abort.signal;
  }

  get remainingMs(): number {
    return this.#deadline - Date.now();
  }

  startClock(): void {
    this.#deadline = Date.now() + this.#limits.timeoutMs;
  }

  /** How long an upstream may take to answer. */
  get patienceMs(): number {
    return Math.round(Math.max(this.remainingMs / 2, this.remainingMs - CATCH_MARGIN_MS));
  }

  /** Gives the record of a request, which counts as refused until something else becomes of it. */
  enter(intent: Intent): RequestRecord {
    this.signal.throwIfAborted();
    const path = clip(intent.path, MAX_RECORDED_PATH_LENGTH);
    const record: RequestRecord = { ...intent, path, outcome: "refused", status: null };
    this.records.push(record);
    return record;
  }

  notice(text: string): void {
    if (this.notices.size < MAX_NOTICES) this.notices.add(text);
  }

  spendRequest(): void {
    this.signal.throwIfAborted();
    if (++this.#requests > this.#limits.maxRequests) {
      throw new Error(
        `The request budget of ${this.#limits.maxRequests} per call is spent. Ask for larger pages, or go on in another call.`,
      );
    }
  }

  spendBytes(count: number): void {
    this.#bytes += count;
    if (this.#bytes > MAX_TOTAL_BYTES) {
      throw new Error(`the bodies of this call add up to over ${MAX_TOTAL_BYTES} bytes`);
    }
  }

  /** Passes a response body on, and fails it once it or the script's total is too large. */
  meter(body: ReadableStream<Uint8Array> | null): ReadableStream<Uint8Array> | null {
    let size = 0;
    const transform = (chunk: Uint8Array, out: TransformStreamDefaultController<Uint8Array>) => {
      size += chunk.length;
      if (size > MAX_BODY_BYTES) throw new Error(`the response is over ${MAX_BODY_BYTES} bytes`);
      this.spendBytes(chunk.length);
      out.enqueue(chunk);
    };
    return body?.pipeThrough(new TransformStream({ transform })) ?? null;
  }

  onClose(cleanUp: () => Promise<void>): void {
    this.#cleanUps.push(cleanUp);
  }

  async close(): Promise<void> {
    this.#abort.abort(new Error("the call has ended"));
    await Promise.allSettled(this.#cleanUps.map((cleanUp) => cleanUp()));
  }
}
