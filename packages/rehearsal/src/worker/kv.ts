import { WorkerEntrypoint } from "cloudflare:workers";

const WRITE_EVERY_MS = 1000;

/** Each namespace's real store, by its name. */
type Env = Record<string, Fetcher> & { LAG_MS: number };

interface Copy {
  readAt: number;
  status: number;
  headers: [string, string][];
  bytes: Uint8Array;
}

const writtenAt = new Map<string, number>();
const copies = new Map<string, Copy>();

/**
 * Between a KV binding and its store. A data centre keeps what it has read, absence included, so it
 * sees another's write late. A key takes one write a second.
 */
export default class extends WorkerEntrypoint<Env, { place: string; namespace: string }> {
  override async fetch(request: Request): Promise<Response> {
    const { place, namespace } = this.ctx.props;
    const store = this.env[namespace] as Fetcher;
    const { pathname } = new URL(request.url);
    const key = namespace + pathname;
    const now = Date.now();
    if (pathname === "/") return store.fetch(request);

    if (request.method !== "GET") {
      if (now - (writtenAt.get(key) ?? 0) < WRITE_EVERY_MS) {
        await request.body?.cancel();
        return new Response(null, { status: 429 });
      }
      writtenAt.set(key, now);
      return store.fetch(request).finally(() => copies.delete(place + key));
    }

    let copy = copies.get(place + key);
    if (!copy || now - copy.readAt >= this.env.LAG_MS) {
      const response = await store.fetch(request);
      const { status, headers } = response;
      copy = { readAt: now, status, headers: [...headers], bytes: await response.bytes() };
      copies.set(place + key, copy);
    }
    return new Response(copy.bytes, copy);
  }
}
