import { sign } from "../credential.ts";
import type { Ledger } from "../ledger.ts";
import { MAX_REDIRECTS, MAX_RETRIES } from "../limits.ts";
import type { UpstreamOptions } from "../options.ts";
import { sleep } from "../timing.ts";
import { isSafeMethod } from "./effect.ts";
import type { Prepared } from "./prepare.ts";
import { isInside } from "./url.ts";

export interface Route {
  options: UpstreamOptions;
  ledger: Ledger;
  fetch(request: Request): Promise<Response>;
}

type Hop = Pick<Prepared, "method" | "url" | "headers" | "body">;

const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const RETRIED = new Set([429, 503]);
/** Left for the retried request itself. */
const RETRY_MARGIN_MS = 250;

/** Sends a request, following redirects inside the base URL and retrying where that is safe. */
export async function send(request: Prepared, write: boolean, route: Route): Promise<Response> {
  const repeatable =
    !write || ["PUT", "DELETE"].includes(request.method) || request.headers.has("idempotency-key");
  let hop: Hop = request;
  let redirects = 0;
  let retries = 0;
  for (;;) {
    const response = await route.fetch(signed(hop, route));
    const location = REDIRECTS.has(response.status) && response.headers.get("location");
    const waitMs = repeatable && retries < MAX_RETRIES ? retryDelay(response) : undefined;
    if (location) {
      await response.body?.cancel();
      if (++redirects > MAX_REDIRECTS) throw new Error(`more than ${MAX_REDIRECTS} redirects`);
      hop = redirected(hop, response.status, new URL(location, hop.url), write, request.base);
    } else if (waitMs !== undefined && waitMs + RETRY_MARGIN_MS < route.ledger.remainingMs) {
      await response.body?.cancel();
      retries++;
      await sleep(waitMs);
    } else {
      return response;
    }
    route.ledger.spendRequest();
  }
}

function signed(hop: Hop, { options, ledger }: Route): Request {
  const url = new URL(hop.url);
  const headers = new Headers(hop.headers);
  sign(url, headers, options);
  const body = hop.body?.bytes;
  return new Request(url, {
    method: hop.method,
    headers,
    body,
    redirect: "manual",
    signal: ledger.signal,
  });
}

function redirected(hop: Hop, status: number, url: URL, write: boolean, base: URL): Hop {
  if (!isInside(base, url)) {
    const target = url.origin + url.pathname;
    throw new Error(`it redirects (${status}) to ${target}, outside the API's base URL`);
  }
  const becomesGet = status === 303 ? hop.method !== "HEAD" : status < 303 && hop.method === "POST";
  if (becomesGet) {
    const headers = new Headers(hop.headers);
    headers.delete("content-type");
    return { method: "GET", url, headers, body: undefined };
  }
  // A POST counted as a read because of where it was going. Elsewhere it might write.
  if (!write && !isSafeMethod(hop.method)) {
    throw new Error(`it redirects (${status}) to ${url.pathname}: send it there directly`);
  }
  return { ...hop, url };
}

function retryDelay({ status, headers }: Response): number | undefined {
  const after = RETRIED.has(status) && headers.get("retry-after");
  if (!after) return undefined;
  const ms = /^\d+(\.\d+)?$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}
