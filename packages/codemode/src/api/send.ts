import { type Signature, sign } from "../credential.ts";
import type { Ledger } from "../ledger.ts";
import { MAX_REDIRECTS, MAX_RETRIES } from "../limits.ts";
import { sleep } from "../timing.ts";
import { isSafeMethod } from "./effect.ts";
import type { Prepared } from "./prepare.ts";
import { isInside, pathBelow } from "./url.ts";

export interface Route {
  signature: Signature;
  ledger: Ledger;
  signal: AbortSignal;
  fetch(request: Request): Promise<Response>;
  /** Whether a script could have sent this itself, with no approval. */
  allows(hop: Prepared): boolean;
}

const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const RETRIED = new Set([429, 503]);
/** Left for the retried request itself. */
const RETRY_MARGIN_MS = 250;

/** Sends a request, following redirects inside the base URL and retrying where that is safe. */
export async function send(request: Prepared, write: boolean, route: Route): Promise<Response> {
  const repeatable =
    !write || ["PUT", "DELETE"].includes(request.method) || request.headers.has("idempotency-key");
  let hop = request;
  let redirects = 0;
  let retries = 0;
  for (;;) {
    const response = await route.fetch(signed(hop, route));
    const location = REDIRECTS.has(response.status) && response.headers.get("location");
    const waitMs = repeatable && retries < MAX_RETRIES ? retryDelay(response) : undefined;
    if (location) {
      await response.body?.cancel();
      if (++redirects > MAX_REDIRECTS) throw new Error(`more than ${MAX_REDIRECTS} redirects`);
      hop = redirected(hop, response.status, new URL(location, hop.url), write);
      if (!route.allows(hop)) {
        throw new Error(`it redirects (${response.status}) to ${hop.path}: send it there directly`);
      }
    } else if (waitMs !== undefined && waitMs + RETRY_MARGIN_MS < route.ledger.remainingMs) {
      await response.body?.cancel();
      retries++;
      await sleep(waitMs);
    } else {
      return response;
    }
    route.signal.throwIfAborted();
    route.ledger.spendRequest();
  }
}

function signed(hop: Prepared, { signature, signal }: Route): Request {
  const url = new URL(hop.url);
  const headers = new Headers(hop.headers);
  sign(url, headers, signature);
  const body = hop.body?.bytes;
  return new Request(url, {
    method: hop.method,
    headers,
    body,
    redirect: "manual",
    signal,
  });
}

function redirected(from: Prepared, status: number, url: URL, write: boolean): Prepared {
  const { base } = from;
  if (!isInside(base, url)) {
    const target = url.origin + url.pathname;
    throw new Error(`it redirects (${status}) to ${target}, outside the API's base URL`);
  }
  const hop = { ...from, url, path: pathBelow(base, url) };
  const becomesGet = status === 303 ? hop.method !== "HEAD" : status < 303 && hop.method === "POST";
  if (becomesGet) {
    const headers = new Headers(hop.headers);
    headers.delete("content-type");
    return { ...hop, method: "GET", headers, body: undefined };
  }
  // A POST counted as a read because of where it was going. Elsewhere it might write.
  if (!write && !isSafeMethod(hop.method)) {
    throw new Error(`it redirects (${status}) to ${url.pathname}: send it there directly`);
  }
  return hop;
}

function retryDelay({ status, headers }: Response): number | undefined {
  const after = RETRIED.has(status) && headers.get("retry-after");
  if (!after) return undefined;
  const ms = /^\d+(\.\d+)?$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}
