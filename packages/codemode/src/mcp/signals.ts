import { asObject, clip, type JsonObject } from "@selvedge/openapi-index";
import type { Storage } from "../options.ts";

const SIGNAL_MS = 60_000;
/** A cancel can overtake its call. An older one was meant for an earlier call with the same id. */
const OVERTAKE_MS = 1000;
const MAX_KEY_LENGTH = 200;
const ELICITS = ".elicits";

/**
 * Before revision 2026-07-28, a client cancels a call, or answers a question, in a request of its
 * own, which may reach another isolate. These pass through the caller's storage.
 */
export class Signals {
  readonly #storage: Storage | undefined;
  readonly #session: string;
  readonly #arrivedAt = Date.now();

  constructor(request: Request, storage: Storage | undefined) {
    this.#storage = storage;
    this.#session = request.headers.get("mcp-session-id") ?? "";
  }

  /** Nothing is stored for a session. Its id keeps apart the clients of one token, and says what they can do. */
  static newSession(capabilities: unknown): string {
    return crypto.randomUUID() + (canElicit(capabilities) ? ELICITS : "");
  }

  get canElicit(): boolean {
    return this.#session.endsWith(ELICITS);
  }

  /** Passes `message` on, if it is a cancel or an answer. */
  async post({ method, id, params, result }: JsonObject): Promise<void> {
    if (method === "notifications/cancelled") {
      await this.#put(`cancel ${asObject(params).requestId}`, Date.now());
    } else if (method === undefined && id !== undefined) {
      const { action, content } = asObject(result);
      const approve = asObject(content).approve === true;
      await this.#put(`answer ${id}`, { action: clip(String(action), 20), content: { approve } });
    }
  }

  async isCancelled(id: unknown): Promise<boolean> {
    const overtake = this.#session ? OVERTAKE_MS : 0;
    return Number(await this.#get(`cancel ${id}`)) >= this.#arrivedAt - overtake;
  }

  answerTo(id: string): Promise<unknown> {
    return this.#get(`answer ${id}`);
  }

  async #put(name: string, value: unknown): Promise<void> {
    await this.#storage?.swap("signal", this.#key(name), JSON.stringify(value), SIGNAL_MS);
  }

  async #get(name: string): Promise<unknown> {
    return JSON.parse((await this.#storage?.get("signal", this.#key(name))) ?? "null");
  }

  #key(name: string): string {
    return `${name} ${this.#session}`.slice(0, MAX_KEY_LENGTH);
  }
}

/** Whether a client with these capabilities can show a form. */
export function canElicit(capabilities: unknown): boolean {
  const { elicitation } = asObject(capabilities);
  return (
    elicitation !== undefined && ("form" in Object(elicitation) || !("url" in Object(elicitation)))
  );
}
