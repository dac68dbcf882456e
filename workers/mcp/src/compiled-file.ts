import { isLocal } from "@selvedge/config";
import { type FileStatus, statusFile } from "@selvedge/contract/sandbox";
import { sha256 } from "@selvedge/platform/sha256";
import type { Env } from "./env.ts";

/** How long a status is believed, locally. Deployed, the files never change. */
const FRESH_MS = 1000;
/** How long a call waits for a document that is being compiled. */
const PENDING_MS = 45_000;
const POLL_MS = 100;

/** A file that the CLI compiles into `SPECS`, and may replace while the Worker runs. */
export class CompiledFile {
  readonly #env: Env;
  readonly #name: string;
  readonly #source: string | undefined;
  #known: { version: string; until: number } | undefined;

  /** `source` is the setting from which it must have been compiled. */
  constructor(env: Env, name: string, source?: string) {
    this.#source = source;
    this.#env = env;
    this.#name = name;
  }

  /** Changes when the file does. Throws the reason if there is none to read. */
  async version(): Promise<string> {
    if (this.#known && Date.now() < this.#known.until) return this.#known.version;
    const source = this.#source === undefined ? undefined : await sha256(this.#source);
    for (const end = Date.now() + PENDING_MS; Date.now() < end; await scheduler.wait(POLL_MS)) {
      const status = await (await this.#open(statusFile(this.#name))).json<FileStatus>();
      if ("error" in status) throw new Error(status.error);
      // Around a reload it may be another API's document, whose server must not get this credential.
      if ("pending" in status || status.source !== source) continue;
      this.#known = {
        version: status.version,
        until: isLocal(this.#env) ? Date.now() + FRESH_MS : Infinity,
      };
      return status.version;
    }
    throw new Error("it is still being compiled. Try again");
  }

  async read(): Promise<Uint8Array> {
    const { body } = await this.#open(this.#name);
    return new Response(body?.pipeThrough(new DecompressionStream("gzip"))).bytes();
  }

  async #open(name: string): Promise<Response> {
    const response = await this.#env.SPECS.fetch(`https://specs.invalid/${name}`);
    if (!response.ok) throw new Error("it was not compiled. Start or deploy Selvedge again");
    return response;
  }
}
