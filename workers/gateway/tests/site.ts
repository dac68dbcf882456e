import { once } from "node:events";
import {
  type IncomingMessage,
  type OutgoingHttpHeaders,
  type RequestListener,
  request,
} from "node:http";
import { buffer } from "node:stream/consumers";
import { type SelvedgeOptions, startOrigin, startSelvedge } from "@selvedge/testing";

export interface Ask {
  method?: string;
  headers?: OutgoingHttpHeaders;
  body?: string | Buffer;
  signal?: AbortSignal;
}

export type Site = Awaited<ReturnType<typeof startSite>>;

/**
 * Selvedge in front of an origin whose routes each test adds. The client is `node:http`, because
 * `fetch` adds headers of its own and decodes what it receives.
 */
export async function startSite(options: SelvedgeOptions = {}) {
  const routes = new Map<string, { handler: RequestListener; seen: IncomingMessage[] }>();
  const origin = await startOrigin((req, res) => {
    const route = routes.get(new URL(req.url ?? "", "http://origin").pathname);
    if (!route) return void res.writeHead(404).end("no such route");
    route.seen.push(req);
    route.handler(req, res);
  });
  const selvedge = await startSelvedge({ processes: [], ...options, origin: origin.url });

  /** Resolves with the response's head, and leaves its body unread. */
  async function open(path: string, { body, ...init }: Ask = {}): Promise<IncomingMessage> {
    const sent = request(selvedge.url, { path, agent: false, ...init }).end(body);
    const [response] = await once(sent, "response");
    return response;
  }

  return {
    ...selvedge,
    origin,
    open,
    /** Adds a route to the origin, and gives the list of the requests that reach it. */
    route(path: string, handler: RequestListener): IncomingMessage[] {
      const seen: IncomingMessage[] = [];
      routes.set(path, { handler, seen });
      return seen;
    },
    async get(path: string, ask?: Ask) {
      const response = await open(path, ask);
      const { statusCode: status, headers } = response;
      const bytes = await buffer(response);
      const reason = /detail="([^"]*)"$/.exec(String(headers["cache-status"]))?.[1];
      return {
        status,
        headers,
        bytes,
        text: `${bytes}`,
        cache: headers["cf-cache-status"],
        reason,
      };
    },
    async set(setting: string, value: unknown): Promise<void> {
      const reply = await selvedge.api("PATCH", `Z/settings/${setting}`, { value });
      if (reply.status !== 200) throw new Error(JSON.stringify(reply.body));
    },
    async stop(): Promise<void> {
      await Promise.all([selvedge.stop(), origin.close()]);
    },
  };
}

/** A route that always gives this response. */
export function always(
  headers: OutgoingHttpHeaders,
  body: string | Uint8Array = "body",
  status = 200,
): RequestListener {
  return (_, res) =>
    res.writeHead(status, { "content-length": Buffer.byteLength(body), ...headers }).end(body);
}

/** A route that answers each request with the next handler, and then stays with the last. */
export function inTurn(...handlers: RequestListener[]): RequestListener {
  let count = 0;
  return (req, res) => handlers[Math.min(count++, handlers.length - 1)]?.(req, res);
}
