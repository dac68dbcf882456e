import { ignore, pipeOf } from "@selvedge/platform/streams";
import { MAX_BODY_BYTES } from "../admission.ts";
import { type Entries, type Entry, INLINE_BYTES, reportFault } from "./entries.ts";

/** A store that takes nothing for this long is given up, so that it holds up no visitor. */
const STORE_STALL_MS = 3000;

/** The store's end of a download. It never throws: visitors are served even if the store fails. */
export class EntryWriter {
  isOpen = true;
  readonly #entries: Entries;
  readonly #entry: Entry;
  readonly #held: Uint8Array[] = [];
  #size = 0;
  #large: { writer: WritableStreamDefaultWriter; written: Promise<boolean> } | undefined;
  #endWrite = ignore;

  constructor(entries: Entries, entry: Entry) {
    this.#entries = entries;
    this.#entry = entry;
  }

  async write(bytes: Uint8Array): Promise<void> {
    this.#size += bytes.length;
    if (this.#size > MAX_BODY_BYTES) this.abort();
    if (!this.isOpen) return;
    this.#held.push(bytes);
    if (this.#size <= INLINE_BYTES) return;

    this.#large ??= this.#startLargeBody();
    const { writer } = this.#large;
    for (const chunk of this.#held.splice(0)) {
      const stalled = setTimeout(this.abort, STORE_STALL_MS);
      // A store that stops reading leaves a write pending for good, so stopping also ends it.
      await new Promise<void>((resolve) => {
        this.#endWrite = resolve;
        if (this.isOpen) writer.write(chunk).then(resolve, this.abort);
        else resolve();
      }).finally(() => clearTimeout(stalled));
    }
  }

  abort = (): void => {
    this.isOpen = false;
    this.#large?.writer.abort(new Error("The download was given up")).catch(ignore);
    this.#endWrite();
  };

  /** Makes the entry visible. */
  async commit(): Promise<void> {
    if (!this.isOpen) return;
    this.#large?.writer.close().catch(ignore);
    if (this.#large && !(await this.#large.written)) return;
    const entry = { ...this.#entry, size: this.#size };
    await this.#entries.write(entry, await new Blob(this.#held).bytes()).catch(reportFault);
  }

  #startLargeBody() {
    const { readable, writable } = pipeOf(this.#entry.size);
    const written = this.#entries
      .writeBlob(this.#entry, readable)
      .then(() => true)
      .catch((error: unknown) => Boolean(this.isOpen && reportFault(error)))
      .finally(this.abort);
    return { writer: writable.getWriter(), written };
  }
}
