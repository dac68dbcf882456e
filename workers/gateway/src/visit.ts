import { type Config, configOf } from "@selvedge/config";
import type { Client } from "@selvedge/contract/client";
import { identifyClient } from "./client.ts";
import type { Env } from "./env.ts";
import type { ZoneSnapshot } from "./zone/snapshot.ts";
import { currentZone } from "./zone/sync.ts";

/**
 * What a stage tells the stages after it, and the recorder. Each stage declares its own fields
 * by module augmentation, beside the code that sets them.
 */
// biome-ignore lint/suspicious/noEmptyInterface: only an interface can be augmented
export interface Notes {}

/** One request on its way through the gateway. */
export interface Visit {
  readonly request: Request;
  readonly url: URL;
  /** When the gateway got the request, in milliseconds since 1970. */
  readonly arrived: number;
  readonly client: Client;
  readonly zone: ZoneSnapshot;
  readonly config: Config;
  readonly env: Env;
  readonly ctx: ExecutionContext;
  readonly notes: Notes;
}

export type Handler = (visit: Visit) => Promise<Response>;

/**
 * A step that answers, or calls `next` and may then change its answer. Between stages a body is a
 * byte stream, already in its `Content-Encoding`: pass it on with `encodeBody: "manual"`.
 */
export type Stage = (visit: Visit, next: Handler) => Promise<Response>;

export async function openVisit(request: Request, env: Env, ctx: ExecutionContext): Promise<Visit> {
  const arrived = Date.now();
  const zone = await currentZone(env, ctx);
  const config = configOf(env);
  const client = identifyClient(request, env, config);
  return { request, url: new URL(request.url), arrived, client, zone, config, env, ctx, notes: {} };
}
