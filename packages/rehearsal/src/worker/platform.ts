// What Cloudflare's documentation says that it does to a Worker, and local workerd does not.

const MAX_INVOCATIONS = 32;
const MAX_SUBREQUESTS = 10_000;
const WAIT_UNTIL_MS = 30_000;
const HIDDEN_FROM_ORIGINS = ["x-real-ip", "cf-ipcountry"];
const HIDDEN_FROM_WORKERS = ["cache-tag", "cloudflare-cdn-cache-control"];

/** Set through `/cdn-cgi/rehearsal`. */
export const faults = { cacheStoresNothing: false, upperTierIsDead: false };
/** Calls to other Workers, as `BINDING.method`. */
export const calls: Record<string, number> = {};

export interface RigEnv {
  /** The names of the service bindings. */
  REHEARSAL_SERVICES: string[];
  [binding: string]: unknown;
}

export const globals = { fetch: outboundFetch as typeof fetch, caches: cacheStorage() };

async function outboundFetch(input: RequestInfo, init?: RequestInit): Promise<Response> {
  const request = new Request(input, init);
  for (const name of HIDDEN_FROM_ORIGINS) request.headers.delete(name);
  const response = await fetch(request, { encodeResponseBody: init?.encodeResponseBody });
  if (response.webSocket) return response;
  const { status, statusText, body } = response;
  const headers = new Headers(response.headers);
  for (const name of HIDDEN_FROM_WORKERS) headers.delete(name);
  return new Response(body, { status, statusText, headers, encodeBody: "manual" });
}

function cacheStorage(): CacheStorage {
  const open = async (name: string) => {
    const cache = await caches.open(name);
    // A zone's settings can drop a key's query.
    const keyOf = (key: Request | string) =>
      typeof key === "string"
        ? (key.split("?")[0] as string)
        : new Request(key.url.split("?")[0] as string, key);
    return {
      match: async (key: Request) =>
        faults.cacheStoresNothing ? undefined : cache.match(keyOf(key)),
      delete: (key: Request) => cache.delete(keyOf(key)),
      put: async (key: Request, response: Response) =>
        faults.cacheStoresNothing ? response.body?.cancel() : cache.put(keyOf(key), response),
    };
  };
  return { open } as unknown as CacheStorage;
}

/** The bindings for one request, which refuse calls past its limits. */
export function limitedEnv(env: RigEnv, maxInvocations = MAX_INVOCATIONS): object {
  const used = { invocations: 0, subrequests: 0 };
  const metered = (name: string, target: object, isWorker: boolean): object =>
    new Proxy(target, {
      get:
        (_, method: string) =>
        (...args: unknown[]) => {
          calls[`${name}.${method}`] = (calls[`${name}.${method}`] ?? 0) + 1;
          if (
            ++used.subrequests > MAX_SUBREQUESTS ||
            (isWorker && ++used.invocations > maxInvocations)
          ) {
            console.error(
              JSON.stringify({
                level: "error",
                event: "rehearsal.limit",
                call: `${name}.${method}`,
              }),
            );
            return Promise.reject(new Error("Too many subrequests."));
          }
          if (name === "UPPER_TIER" && faults.upperTierIsDead) return deadStub;
          return Reflect.apply(Reflect.get(target, method), target, args);
        },
    });
  const wrapped = Object.entries(env).map(([name, binding]) => {
    const isWorker = env.REHEARSAL_SERVICES.includes(name);
    const isMetered = isWorker || name === "UPPER_TIER" || name === "RATE_COUNTERS";
    return [name, isMetered ? metered(name, binding as object, isWorker) : binding];
  });
  return Object.fromEntries(wrapped);
}

/** It takes every call, and answers none. */
const deadStub = new Proxy({}, { get: () => () => new Promise(() => {}) });

/** Work that outlives its response is dropped after 30 s, with no `finally`. */
export function limitedContext(ctx: ExecutionContext, responded: Promise<unknown>): object {
  let timeUp: Promise<unknown> | undefined;
  return {
    props: ctx.props,
    waitUntil(work: Promise<unknown>) {
      timeUp ??= responded.then(() => scheduler.wait(WAIT_UNTIL_MS));
      ctx.waitUntil(Promise.race([work, timeUp]));
    },
  };
}
