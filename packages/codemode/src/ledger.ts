import { clip } from "@selvedge/openapi-index";
import { ResponseError } from "./failure.ts";
import { type Limits, MAX_BODY_BYTES, MAX_TOTAL_BYTES } from "./limits.ts";
import type { RequestRecord } from "./options.ts";
import { serialise } from "./serialise.ts";

const MAX_RECORDED_PATH_LENGTH = 500;
/** A dry run shows its first writes at length, and the start of each other one. */
const FULL_PREVIEWS = 5;
const PREVIEW_LENGTH = { full: 4000, short: 200 };

export type Intent = Pick<RequestRecord, "target" | "method" | "path" | "write">;

/** What one script has spent and done. Closing it aborts whatever is still under way. */
export class Ledger {
  readonly records: RequestRecord[] = [];
  /** The writes that a dry run held back, each with what it would have sent. */
  readonly planned: (Intent & { preview: string })[] = [];
  readonly #limits: Limits;
  readonly dryRun: boolean;
  readonly #abort = new AbortController();
  readonly #cleanUps: (() => Promise<void>)[] = [];
  #deadline: number;
  #requests = 0;
  #bytes = 0;

  constructor(limits: Limits, dryRun = false) {
    this.#limits = limits;
    this.dryRun = dryRun;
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

  /**
   * Enters a request, and throws if there is a `refusal`.
   * Returns its record to fill in, or `undefined` if a dry run holds it back.
   */
  admit(intent: Intent, input: object, refusal: string | undefined): RequestRecord | undefined {
    this.signal.throwIfAborted();
    const path = clip(intent.path, MAX_RECORDED_PATH_LENGTH);
    const record: RequestRecord = { ...intent, path, outcome: "unanswered", status: null };
    this.records.push(record);
    if (refusal) {
      record.outcome = "refused";
      throw new ResponseError(`${intent.method} ${path} was refused: ${refusal}`, { status: 403 });
    }
    if (!intent.write || !this.dryRun) return record;
    record.outcome = "planned";
    const room = this.planned.length < FULL_PREVIEWS ? PREVIEW_LENGTH.full : PREVIEW_LENGTH.short;
    this.planned.push({ ...intent, path, preview: serialise(input, room).json });
    return undefined;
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
