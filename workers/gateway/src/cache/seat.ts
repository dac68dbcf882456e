import {
  type ByteRange,
  type Cursor,
  fillHeaders,
  parseContentRange,
  strongValidator,
} from "@selvedge/http-cache";
import type { Flight } from "./flight.ts";
import type { Lookup } from "./lookup.ts";
import { copyStored, type Entry } from "./store.ts";
import { type Body, bodyOf, copyRange, streamFrom } from "./streams.ts";

/** A visitor who reads nothing for this long gives up their place in the spool. */
const STALL_MS = 30_000;
/** How long a reader who fell behind waits for the store before asking the upstream for the rest. */
const STORE_PATIENCE_MS = 5000;

/** How long a range request or an image waits to learn the length of a chunked body. */
const MEASURE_PATIENCE_MS = 5000;

/** A request's place in a flight, taken before the head arrives so that no byte is missed. */
export class Seat {
  readonly #lookup: Lookup;
  readonly #flight: Flight;
  readonly #cursor: Cursor;

  constructor(lookup: Lookup, flight: Flight) {
    this.#lookup = lookup;
    this.#flight = flight;
    this.#cursor = flight.spool.attach(0);
  }

  leave = (): void => {
    this.#flight.spool.detach(this.#cursor);
    this.#flight.room.notify();
  };

  /** The body of the entry that the flight is downloading. */
  body(entry: Entry): Body {
    const flight = this.#flight;
    const open = (range: ByteRange = { start: 0, end: body.size ?? Infinity }) => {
      this.#cursor.offset = range.start;
      const length = Number.isFinite(range.end) ? range.end - range.start : undefined;
      const { stream, finished } = streamFrom(length, async (writer) => {
        const isDone = await this.#copyFromSpool(range.end, writer).finally(this.leave);
        if (!isDone) await this.#resume(entry, { ...range, start: this.#cursor.offset }, writer);
      });
      this.#lookup.waitUntil(finished);
      return stream;
    };
    const measure = async () => {
      const { spool } = flight;
      const deadline = Date.now() + MEASURE_PATIENCE_MS;
      const isUnderWay = () => !spool.isComplete && !flight.ending && spool.makeRoom();
      while (body.size === undefined && isUnderWay() && Date.now() < deadline) await flight.next();
      if (spool.isComplete) body.size = spool.size;
    };
    const body: Body = { size: entry.size, measure, open, discard: this.leave };
    return body;
  }

  /** False if the spool cannot give the rest. */
  async #copyFromSpool(end: number, writer: WritableStreamDefaultWriter): Promise<boolean> {
    const flight = this.#flight;
    while (this.#cursor.offset < end) {
      const remaining = end - this.#cursor.offset;
      const bytes = flight.spool.read(this.#cursor);
      flight.room.notify();
      if (bytes === "wait") await flight.next();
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
    const flight = this.#flight;
    const original = new Headers(entry.response.headers);
    const validator = entry.response.status === 200 ? strongValidator(original) : undefined;

    // A reader at the far end lets the download run at the origin's speed.
    const pacer = flight.spool.attach(Infinity);
    flight.room.notify();
    const deadline = validator ? Date.now() + STORE_PATIENCE_MS : Infinity;
    while (!flight.ending && Date.now() < deadline) await flight.next();
    flight.spool.detach(pacer);

    if (flight.ending === "cut off") throw new Error("The origin broke off its response");
    if (flight.ending && (await copyStored(this.#lookup, entry, rest, writer))) return;
    if (!validator) throw new Error("The rest of the response is no longer available");

    const headers = fillHeaders(this.#lookup.request.headers);
    headers.set("range", `bytes=${rest.start}-`);
    headers.set("if-range", validator);
    const response = await this.#lookup.upstream("GET", headers);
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
