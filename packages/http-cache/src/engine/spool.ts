import type { Lease, MemoryBudget } from "@selvedge/platform/lease";

/** Bytes that one download may hold for its readers. Smaller bodies never wait for a reader. */
export const SPOOL_BYTES = 8 * 1024 * 1024;
/** What each is cut down to once half of the isolate's budget is in use. */
export const MIN_SPOOL_BYTES = 256 * 1024;

/** A reader's place in the body. */
export interface Cursor {
  offset: number;
}

/** `wait` for the writer; `behind` means that those bytes have been dropped. */
export type SpoolRead = Uint8Array | "wait" | "end" | "behind" | "failed";

/**
 * A window on a body that is being downloaded, read by any number of requests at their own pace.
 * It holds plain bytes because a stream cannot cross requests in workerd.
 *
 * The fastest reader sets the pace, so one that stalls holds nobody up, and a lone reader is never
 * left behind. Bytes are dropped only when room is needed, so that late readers can still join.
 */
export class Spool {
  readonly #budget: MemoryBudget;
  readonly #lease: Lease;
  readonly #cursors = new Set<Cursor>();
  #chunks: { offset: number; bytes: Uint8Array }[] = [];
  #start = 0;
  #end = 0;
  #state: "open" | "end" | "failed" = "open";
  #isRetired = false;

  constructor(budget: MemoryBudget) {
    this.#budget = budget;
    this.#lease = budget.lease();
  }

  get size(): number {
    return this.#end;
  }

  get isComplete(): boolean {
    return this.#state === "end";
  }

  get hasReaders(): boolean {
    return this.#cursors.size > 0;
  }

  /** Whether a new reader would get the whole body. */
  get isWhole(): boolean {
    return this.#start === 0 && this.#state !== "failed";
  }

  /** Drops what it must and can; false means that the writer has to wait for a reader. */
  makeRoom(): boolean {
    const { used, limits } = this.#budget;
    const capacity = used > limits.bytes / 2 ? MIN_SPOOL_BYTES : SPOOL_BYTES;
    let lead = this.hasReaders ? 0 : this.#end;
    for (const { offset } of this.#cursors) lead = Math.max(lead, offset);
    while (this.#end - this.#start > capacity) {
      const oldest = this.#chunks[0];
      if (!oldest || oldest.offset + oldest.bytes.length > lead) return false;
      this.#chunks.shift();
      this.#start += oldest.bytes.length;
      this.#lease.set(this.#end - this.#start);
    }
    return true;
  }

  write(bytes: Uint8Array): void {
    if (this.#state !== "open" || bytes.length === 0) return;
    this.#chunks.push({ offset: this.#end, bytes });
    this.#end += bytes.length;
    this.#lease.set(this.#end - this.#start);
  }

  close(state: "end" | "failed"): void {
    if (this.#state === "open") this.#state = state;
  }

  /** No more readers will come, so the bytes go when the last one leaves. */
  retire(): void {
    this.#isRetired = true;
    this.close("failed");
    if (this.#state === "failed" || !this.hasReaders) this.#release();
  }

  attach(offset: number): Cursor {
    const cursor = { offset };
    this.#cursors.add(cursor);
    return cursor;
  }

  detach(cursor: Cursor): void {
    this.#cursors.delete(cursor);
    if (this.#isRetired && !this.hasReaders) this.#release();
  }

  /** The next bytes at the cursor, which moves past them. */
  read(cursor: Cursor): SpoolRead {
    if (cursor.offset >= this.#end) return this.#state === "open" ? "wait" : this.#state;
    const chunk = this.#chunks.findLast(({ offset }) => offset <= cursor.offset);
    if (!chunk) return "behind";
    const bytes = chunk.bytes.subarray(cursor.offset - chunk.offset);
    cursor.offset += bytes.length;
    return bytes;
  }

  #release(): void {
    this.#lease[Symbol.dispose]();
    this.#chunks = [];
    this.#start = this.#end;
  }
}
