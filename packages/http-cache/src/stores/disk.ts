import { ignore } from "@selvedge/platform/streams";
import type { Key } from "../engine/store.ts";
import { digestOf } from "./format.ts";
import { HttpStore } from "./http-store.ts";

/** How long, and how many, reads are collected before the keeper hears of them. */
const REPORT_EVERY_MS = 1000;
const MAX_UNREPORTED = 4096;
const KEEPER_TIMEOUT_MS = 5000;

export interface DiskBindings {
  /** The folder, read-only. Reading it takes no other process. */
  files: Pick<Fetcher, "fetch">;
  /** The one process that writes to the folder, and keeps it within its size. */
  keeper: Pick<Fetcher, "fetch">;
  waitUntil(work: Promise<unknown>): void;
}

/** A file for each item, in a folder that the gateways of one server share. */
export class DiskStore extends HttpStore {
  readonly #bindings: DiskBindings;
  /** The names that have been read, with their digests where those are known. */
  #used = new Map<string, string | undefined>();
  #reportedAt = 0;

  constructor(bindings: DiskBindings) {
    super();
    this.#bindings = bindings;
  }

  touch({ name }: Key, digest?: string): void {
    this.#used.set(name, digest);
    if (this.#used.size >= MAX_UNREPORTED || Date.now() - this.#reportedAt >= REPORT_EVERY_MS) {
      this.#bindings.waitUntil(this.#reportUses());
    }
  }

  delete(key: Key): Promise<void> {
    const signal = AbortSignal.timeout(KEEPER_TIMEOUT_MS);
    return this.#ask(digestOf(key.name), { method: "DELETE", signal });
  }

  protected async read(key: Key, headers?: HeadersInit): Promise<Response | undefined> {
    const digest = digestOf(key.name);
    const response = await this.#bindings.files.fetch(
      `http://cache/${digest}`,
      headers && { headers },
    );
    if (!response.ok) return void response.body?.cancel().catch(ignore);
    this.touch(key, digest);
    return response;
  }

  protected async write(key: Key, body: BodyInit): Promise<void> {
    // A write is what evicts, so the keeper must first know what is in demand.
    if (this.#used.size > 0) await this.#reportUses();
    await this.#ask(digestOf(key.name), { method: "PUT", body });
  }

  #reportUses(): Promise<void> {
    const digests = Array.from(this.#used, ([name, digest]) => digest ?? digestOf(name));
    this.#used = new Map();
    this.#reportedAt = Date.now();
    return this.#ask("uses", { method: "POST", body: digests.join("\n") }).catch(ignore);
  }

  async #ask(path: string, init: RequestInit): Promise<void> {
    const response = await this.#bindings.keeper.fetch(`http://cache/${path}`, init);
    const message = await response.text();
    if (!response.ok) throw new Error(message);
  }
}
