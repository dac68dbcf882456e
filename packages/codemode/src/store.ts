import { z } from "zod";
import { MAX_KEPT_BYTES } from "./limits.ts";
import type { Storage } from "./options.ts";
import { DAY_MS } from "./timing.ts";

const MAX_KEY_LENGTH = 200;
const MAX_USES = 1000;
const VALUE_MS = 30 * DAY_MS;
const RESULT_MS = 15 * 60_000;
const RESULT_KEY = /^result:[\da-f]{8}$/;

const messageSchema = z.object({
  key: z.string().min(1).max(MAX_KEY_LENGTH),
  json: z.string().nullish(),
});

/** The host's side of one script's `store`. Values cross as JSON text, and are never parsed here. */
export class Store {
  readonly #storage: Storage | undefined;
  /** What a dry run has set, which only it sees. */
  readonly #draft: Map<string, string | null> | undefined;
  #uses = 0;

  constructor(storage: Storage | undefined, dryRun = false) {
    this.#storage = storage;
    this.#draft = dryRun ? new Map() : undefined;
  }

  /** Gets the value at `key`, or with `json` sets it. `null` deletes. */
  async serve(message: unknown): Promise<string | null> {
    const { data } = messageSchema.safeParse(message);
    if (!data) throw new Error(`A key of store is a string of 1 to ${MAX_KEY_LENGTH} characters`);
    if (!this.#storage) throw new Error("This server keeps nothing between calls");
    if (++this.#uses > MAX_USES) throw new Error(`A script may use store ${MAX_USES} times`);
    const { key, json } = data;
    const space = RESULT_KEY.test(key) ? "result" : "store";
    if (json === undefined) {
      return this.#draft?.has(key) ? (this.#draft.get(key) ?? null) : this.#storage.get(space, key);
    }
    if (!fits(json)) throw new Error(`A value of store has ${MAX_KEPT_BYTES} bytes at most`);
    if (this.#draft) this.#draft.set(key, json);
    else await this.#storage.swap(space, key, json, VALUE_MS);
    return null;
  }

  /** Keeps a result that was cut, if it can. Gives the notice that says how to read on. */
  async keepResult(json: string): Promise<string | undefined> {
    if (!this.#storage || !fits(json)) return undefined;
    const key = `result:${crypto.randomUUID().slice(0, 8)}`;
    return this.#storage.swap("result", key, json, RESULT_MS).then(
      () =>
        `To read on without running it again, slice or filter (await store.get("${key}")), which is the whole result.`,
      () => undefined,
    );
  }
}

const fits = (json: string | null) => new TextEncoder().encode(json ?? "").length <= MAX_KEPT_BYTES;
