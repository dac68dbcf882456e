import type { EventSink } from "@selvedge/analytics";
import type { ConfigEnv } from "@selvedge/config";
import type { Client } from "@selvedge/contract/client";

export interface Env extends ConfigEnv {
  ANALYTICS: EventSink;
}

/** One request, with what the gateway established about its sender. */
export interface Exchange {
  request: Request;
  url: URL;
  client: Client;
  env: Env;
  ctx: ExecutionContext;
}

export type Route = (exchange: Exchange) => Response | Promise<Response>;

/** Thrown by a route to answer `{"error": message}`. */
export class Refusal extends Error {
  readonly #init: ResponseInit;

  constructor(status: number, message: string, headers: Record<string, string> = {}) {
    super(message);
    this.#init = { status, headers };
  }

  toResponse(): Response {
    return Response.json({ error: this.message }, this.#init);
  }
}
