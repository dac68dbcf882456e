import { type ByteRange, copyRange, streamFrom } from "@selvedge/platform/streams";
import { parseContentRange, strongValidator } from "../range.ts";
import { fillHeaders } from "../validation.ts";
import { type Body, bodyOf } from "./body.ts";
import type { Entry } from "./entries.ts";
import type { Fill } from "./fill.ts";
import type { Cursor } from "./spool.ts";
import type { Transaction } from "./transaction.ts";

/** A visitor who reads nothing for this long gives up their place in the spool. */
const STALL_MS = 30_000;
/** How long a reader who fell behind waits for the store before asking the upstream for the rest. */
const STORE_PATIENCE_MS = 5000;

/** How long a range request or an image waits to learn the length of a chunked body. */
const MEASURE_PATIENCE_MS = 5000;

/** A request's place in a fill, taken before the head arrives so that no byte is missed. */
export class FillReader {
  readonly #transaction: Transaction;
  readonly #fill: Fill;
  readonly #cursor: Cursor;

  constructor(transaction: Transaction, fill: Fill) {
    this.#transaction = transaction;
    this.#fill = fill;
    this.#cursor = fill.spool.attach(0);
  }

  leave = (): void => {
    this.#fill.spool.detach(this.#cursor);
    this.#fill.room.notify();
  };

  /** The body of the entry that the fill is downloading. */
  body(entry: Entry): Body {
    const fill = this.#fill;
    const open = (range: ByteRange = { start: 0, end: body.size ?? Infinity }) => {
      this.#cursor.offset = range.start;
      const length = Number.isFinite(range.end) ? range.end - range.start : undefined;
      const { stream, finished } = streamFrom(length, async (writer) => {
        const isDone = await this.#copyFromSpool(range.end, writer).finally(this.leave);
        if (!isDone) await this.#resume(entry, { ...range, start: this.#cursor.offset }, writer);
      });
      this.#transaction.lookup.waitUntil(finished);
      return stream;
    };
    const measure = async () => {
      const { spool } = fill;
      const isUnknown = () => body.size === undefined && !spool.isComplete && spool.makeRoom();
      await fill.waitWhile(isUnknown, MEASURE_PATIENCE_MS);
      if (spool.isComplete) body.size = spool.size;
    };
    const body: Body = { size: entry.size, measure, open, discard: this.leave };
    return body;
  }

  /** False if the spool cannot give the rest. */
  async #copyFromSpool(end: number, writer: WritableStreamDefaultWriter): Promise<boolean> {
    const fill = this.#fill;
    while (this.#cursor.offset < end) {
      const remaining = end - this.#cursor.offset;
      const bytes = fill.spool.read(this.#cursor);
      fill.room.notify();
      if (bytes === "wait") await fill.next();
      else if (typeof bytes === "string") return bytes === "end";
      else {
        const stalled = setTimeout(this.leave, STALL_MS);
        await writer.write(bytes.subarray(0, remaining)).finally(() => clearTimeout(stalled));
      }
    }
    return true;
  }

  /** Continues from the store or the upstream, but only with bytes of the very same response. */
  async #resume(entry: Entry, rest: ByteRange, writer: WritableStreamDefaultWriter): Promise<void> {
    const fill = this.#fill;
    const original = new Headers(entry.response.headers);
    const validator = entry.response.status === 200 ? strongValidator(original) : undefined;

    // A reader at the far end lets the download run at the origin's speed.
    const pacer = fill.spool.attach(Infinity);
    fill.room.notify();
    await fill.waitWhile(() => true, validator ? STORE_PATIENCE_MS : Infinity);
    fill.spool.detach(pacer);

    if (fill.ending === "cut off") throw new Error("The origin broke off its response");
    if (fill.ending && (await this.#transaction.entries.copy(entry, rest, writer))) return;
    if (!validator) throw new Error("The rest of the response is no longer available");

    const headers = fillHeaders(this.#transaction.lookup.request.headers);
    headers.set("range", `bytes=${rest.start}-`);
    headers.set("if-range", validator);
    const { response } = await this.#transaction.lookup.upstream("GET", headers, true);
    if (!response) throw new Error("The origin did not send the rest of the response");
    const offset = response.status === 200 ? 0 : parseContentRange(response.headers)?.start;
    const isSame =
      strongValidator(response.headers) === validator &&
      response.headers.get("content-encoding") === original.get("content-encoding");
    if (!response.body || !isSame || offset === undefined || offset > rest.start) {
      bodyOf(response).discard();
      throw new Error("The response changed at the origin while it was being sent");
    }
    await copyRange(response.body, { start: rest.start - offset, end: rest.end - offset }, writer);
  }
}
