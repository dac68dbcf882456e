import { type ConfigEnv, isLocal } from "@selvedge/config";
import { proxyReadTimeout } from "@selvedge/contract/cache";
import type { Reply } from "@selvedge/http-cache/engine";
import { errorMessage } from "@selvedge/platform";
import { declaredLength } from "@selvedge/platform/streams";
import type { Outgoing, RoutedVisit } from "../visit.ts";
import { fail } from "./failure.ts";
import { Upload } from "./upload.ts";

/** How long a request's body may take to arrive, before the origin's own time starts. */
const MAX_UPLOAD_MS = 60 * 60 * 1000;

const VERBATIM = { redirect: "manual", encodeResponseBody: "manual" } as const;

/** What Cloudflare answers in place of a server that it cannot reach. */
const PLATFORM_FAILURES = new Map([
  ...[520, 521, 523, 525, 526, 530].map((status) => [status, "destination_unavailable"] as const),
  ...[522, 524].map((status) => [status, "http_response_timeout"] as const),
]);

export type Fetch = (url: string, init: RequestInit & { headers: Headers }) => Promise<Response>;

/**
 * Cloudflare's own cache lies behind a Worker's `fetch`, and purges here would not reach it.
 * A server has none, and is spared the `Cache-Control` and `Pragma` that the bypass sends.
 */
export function internetOf(env: ConfigEnv): Fetch {
  return isLocal(env) ? fetch : (url, init) => fetch(url, { ...init, cache: "no-store" });
}

export function readTimeoutMs({ route, zone }: RoutedVisit): number {
  return (route.cache.read_timeout ?? zone.read(proxyReadTimeout)) * 1000;
}

/** Whether sending it a second time can do no harm. */
export function isRepeatable({ method, body }: Outgoing): boolean {
  return !body && (method === "GET" || method === "HEAD" || method === "OPTIONS");
}

/** One request, with nothing decoded and no redirect followed. */
export async function send(
  fetch: Fetch,
  url: string,
  outgoing: Outgoing & { timeoutMs: number; requestId: string },
): Promise<Reply> {
  const { method, headers, timeoutMs, requestId } = outgoing;
  const abort = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  let isWaiting = true;
  let isLate = false;
  const allow = (ms: number) => {
    clearTimeout(timer ?? null);
    if (!isWaiting) return;
    timer = setTimeout(() => {
      isLate = true;
      abort.abort();
    }, ms);
  };

  const upload = outgoing.body && new Upload(outgoing.body, declaredLength(headers), abort);
  if (!upload) headers.delete("content-length");
  allow(upload ? MAX_UPLOAD_MS : timeoutMs);
  void upload?.ended.then(() => allow(timeoutMs));

  try {
    const init = {
      method,
      headers,
      body: upload?.stream ?? null,
      signal: abort.signal,
      ...VERBATIM,
    };
    const response = await fetch(url, init).catch((error: unknown) => {
      // An origin may close an idle connection just as it is reused (RFC 9112, 9.3.1).
      if (abort.signal.aborted || !isRepeatable(outgoing)) throw error;
      return fetch(url, init);
    });
    const isValid = response.webSocket || (response.status >= 200 && response.status < 600);
    const kind = isValid ? PLATFORM_FAILURES.get(response.status) : "destination_unavailable";
    if (!kind) return { response: upload ? upload.answeredWith(response) : response };
    await response.body?.cancel();
    return fail({ kind, requestId }, `status ${response.status}`);
  } catch (error) {
    const kind = isLate ? "http_response_timeout" : "destination_unavailable";
    await upload?.discardRest();
    return fail({ kind, requestId }, errorMessage(error));
  } finally {
    isWaiting = false;
    clearTimeout(timer ?? null);
  }
}
