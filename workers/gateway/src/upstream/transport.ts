import { isDirect, isNamed } from "@selvedge/config";
import { directBinding, RELAY_HEADERS } from "@selvedge/contract/origins";
import type { Env } from "../env.ts";
import type { Pool, Server } from "./pools.ts";
import { type Fetch, internetOf } from "./send.ts";

// A Worker's `fetch` takes the Host from the URL, and reuses connections. `selvedge start` binds
// what can do otherwise. Without those bindings, as on Cloudflare, the server gets its own Host.

export interface Transport {
  /** The scheme and Host of the request, and the server's base path. */
  base: URL;
  fetch: Fetch;
}

export interface Need {
  /** The Host that the visitor used, and the one that a rule asks for. */
  siteHost: string;
  ruleHost?: string | undefined;
  /** False if it must not be sent twice, and so must not meet a connection that is closing. */
  isRepeatable: boolean;
}

export function transportTo(env: Env, pool: Pool, server: Server, need: Need): Transport {
  const isSocket = server.url.startsWith("unix:");
  const own = new URL(isSocket ? "http://localhost" : server.url);
  const relay = env.ORIGIN_RELAY;
  if (!relay) return { base: own, fetch: internetOf(env) };

  const choice = pool.config.origin_host ?? (isNamed(server.url) ? "origin" : "visitor");
  const host = need.ruleHost ?? { visitor: need.siteHost, origin: own.host }[choice] ?? choice;
  const base = new URL(`${own.protocol}//${host}${own.pathname}`);
  if (need.isRepeatable && isDirect(server.url)) {
    const direct: Fetcher = Reflect.get(env, directBinding(server.url));
    return { base, fetch: (url, init) => direct.fetch(url, init) };
  }
  if (need.isRepeatable && host === own.host && !pool.config.ca) return { base, fetch };
  return { base, fetch: (url, init) => throughRelay(relay, pool, server, url, init) };
}

/** Whether a server takes connections, where that can be asked without sending a request. */
export async function isListening(env: Env, pool: Pool, server: Server): Promise<boolean> {
  if (!env.ORIGIN_RELAY) return true;
  const init = { headers: new Headers({ [RELAY_HEADERS.probe]: "1" }) };
  return throughRelay(env.ORIGIN_RELAY, pool, server, "http://relay/", init).then(
    () => true,
    () => false,
  );
}

async function throughRelay(
  relay: Fetcher,
  { config }: Pool,
  server: Server,
  ...[url, init]: Parameters<Fetch>
): Promise<Response> {
  init.headers.set(RELAY_HEADERS.server, encodeURIComponent(server.url));
  if (config.ca) init.headers.set(RELAY_HEADERS.ca, encodeURIComponent(config.ca));
  const response = await relay.fetch(url, init);
  const error = response.headers.get(RELAY_HEADERS.error);
  if (error !== null) throw new Error(decodeURIComponent(error));
  return response;
}
