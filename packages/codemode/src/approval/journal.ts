import { sha256 } from "@selvedge/platform/sha256";
import { attempt, settle } from "../failure.ts";
import { jsonBytes } from "../json.ts";
import { MAX_KEPT_BYTES } from "../limits.ts";
import type { RequestRecord, Storage } from "../options.ts";
import type { Attempt, Tape } from "../sandbox/protocol.ts";
import { DAY_MS, within } from "../timing.ts";

const PAUSE_MS = 30 * DAY_MS;
/** Stands for a paused script while it goes on. It stays if the host dies meanwhile. */
const GOING_ON = "going on";
/** Branches of a script that ran side by side may catch up in another order. */
const CATCH_UP_MS = 1000;

interface Entry {
  /** A hash of what was asked. */
  key: string;
  /** Present for a write. */
  write?: RequestRecord | undefined;
  /** The JSON of an `Attempt`. Absent if no reply came, or it could not be kept. */
  reply?: string | undefined;
}

/**
 * What a script was told before it paused for approval. It goes on by running again from the top
 * and being told the same, so that it reaches the same request and sends no write twice.
 */
export class Journal {
  readonly isResumed: boolean;
  tape: Tape;
  readonly #storage: Storage;
  readonly #key: string;
  readonly #entries: Entry[];
  readonly #unplayed: Entry[];
  readonly #caughtUp = Promise.withResolvers<void>();
  #room = MAX_KEPT_BYTES;

  private constructor(storage: Storage, key: string, saved: string | null) {
    const { entries = [], tape = {} } = JSON.parse(saved ?? "{}");
    this.#storage = storage;
    this.#key = key;
    this.#entries = entries;
    this.#unplayed = [...entries];
    this.#room -= jsonBytes(entries);
    this.tape = tape;
    this.isResumed = saved !== null;
  }

  /** The journal of this code, which is empty unless it was paused. */
  static async open(storage: Storage, code: string): Promise<Journal> {
    const key = `v1/${await sha256(code.replace(/\s+/g, " ").trim())}`;
    if (!(await storage.get("run", key))) return new Journal(storage, key, null);
    const saved = await storage.swap("run", key, GOING_ON, PAUSE_MS);
    if (saved && saved !== GOING_ON) return new Journal(storage, key, saved);
    throw new Error(
      "Another call is going on with this script, or was cut off while it did. It was not run again. Look at what has been done, and write a script for the rest.",
    );
  }

  /** Writes that an earlier call sent, and that this one has not come to. */
  get writesAhead(): RequestRecord[] {
    return this.#unplayed.flatMap(({ write }) => write ?? []);
  }

  /** Takes the earlier reply to the same question, if there was one. */
  replay(key: string): { status: number | null; reply(): unknown } | undefined {
    const at = this.#unplayed.findIndex((entry) => entry.key === key);
    const [entry] = at < 0 ? [] : this.#unplayed.splice(at, 1);
    if (!entry) return undefined;
    if (this.writesAhead.length === 0) this.#caughtUp.resolve();
    const { write, reply } = entry;
    const status = write?.status ?? null;
    return { status, reply: () => settle(reply ? JSON.parse(reply) : lostReply(status)) };
  }

  /** A new write before the old ones have all recurred may be one of them in another form. */
  async checkCaughtUp(): Promise<void> {
    if (this.writesAhead.length === 0) return;
    await within(CATCH_UP_MS, this.#caughtUp.promise, () => {
      throw new Error(
        "The script took another course than before it paused, and could repeat a write. Write a script for what is left.",
      );
    });
  }

  /** Does `work`, and keeps its outcome if there is room. A write is remembered in any case. */
  async record<T>(key: string, work: () => Promise<T>, write?: RequestRecord): Promise<T> {
    const entry: Entry = { key, write };
    if (write) this.#entries.push(entry);
    const outcome = await attempt(work);
    const reply = withoutBytes(outcome);
    const size = reply ? jsonBytes(reply) : Infinity;
    if (size <= this.#room) {
      this.#room -= size;
      entry.reply = reply;
      if (!write) this.#entries.push(entry);
    }
    return settle(outcome);
  }

  async save(): Promise<void> {
    const saved = JSON.stringify({ entries: this.#entries, tape: this.tape });
    await this.#storage.swap("run", this.#key, saved, PAUSE_MS);
  }

  async discard(): Promise<void> {
    if (this.isResumed) await this.#storage.swap("run", this.#key, null, 0);
  }
}

function lostReply(status: number | null): Attempt<never> {
  const fate = status ? `gave ${status}, and its reply was not kept` : "got no answer";
  return { error: { message: `This write was sent before the script paused. It ${fate}` } };
}

/** JSON, unless the reply holds bytes, which JSON would not give back. */
function withoutBytes(outcome: Attempt<unknown>): string | undefined {
  const body = "value" in outcome ? Object(outcome.value).result : outcome.error.body;
  return body instanceof Uint8Array ? undefined : JSON.stringify(outcome);
}
