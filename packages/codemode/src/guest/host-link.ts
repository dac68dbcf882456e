import { errorMessage } from "@selvedge/platform/log";
import type { Host, HostMessage } from "../sandbox/protocol.ts";
import { unwrap } from "./namespace.ts";

/** The script's calls to the host. */
export class HostLink {
  readonly #host: Host;
  readonly #waiting = new Map<Error, string>();
  readonly #pause = Promise.withResolvers<never>();
  #isHeld = false;

  constructor(host: Host) {
    this.#host = host;
  }

  /** Rejects once the script can get no further without an approval. */
  get paused(): Promise<never> {
    return this.#pause.promise;
  }

  /** Who is being waited for. */
  get waiting(): string {
    return [...new Set(this.#waiting.values())].join(" and ");
  }

  async ask(label: string, message: () => Promise<HostMessage>): Promise<unknown> {
    // Made before any await, so that its stack has the line of the script's call.
    const blame = new Error();
    this.#waiting.set(blame, label);
    try {
      const reply = await this.#host(await message());
      if (!("error" in reply && reply.error.held)) return unwrap(reply, blame);
      this.#isHeld = true;
    } catch (error) {
      throw Object.assign(blame, { message: errorMessage(error) });
    } finally {
      this.#waiting.delete(blame);
      // After a turn, in which the script's other branches make their next calls.
      if (this.#isHeld)
        setTimeout(() => this.#waiting.size === 0 && this.#pause.reject("paused"), 0);
    }
    // It never settles, so that no `catch` or `finally` of the script acts on a mere pause.
    return new Promise(() => {});
  }
}

/** A script's `store`. */
export function storeOver(link: HostLink) {
  const ask = (key: unknown, json?: string | null) =>
    link.ask("store", async () => ({ type: "store", key, json }));
  return {
    async get(key: unknown): Promise<unknown> {
      const json = await ask(key);
      return typeof json === "string" ? JSON.parse(json) : undefined;
    },
    set: async (key: unknown, value: unknown) =>
      void (await ask(key, JSON.stringify(value) ?? null)),
    delete: async (key: unknown) => void (await ask(key, null)),
  };
}
