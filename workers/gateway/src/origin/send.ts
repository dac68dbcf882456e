import { errorMessage } from "@selvedge/platform";
import { fail } from "./failure.ts";

/** How long a request's body may take to arrive, before the origin's own time starts. */
export const MAX_UPLOAD_MS = 60 * 60 * 1000;

const VERBATIM = {
  redirect: "manual",
  encodeResponseBody: "manual",
  // Cloudflare's own cache lies behind a Worker's `fetch`, and purges here would not reach it.
  cf: { cacheTtlByStatus: { "100-599": -1 } },
} as const;

/** What Cloudflare answers in place of a server that it cannot reach. */
const PLATFORM_FAILURES = new Map([
  ...[520, 521, 523, 525, 526, 530].map((status) => [status, "destination_unavailable"] as const),
  ...[522, 524].map((status) => [status, "http_response_timeout"] as const),
]);

export interface Outgoing {
  method: string;
  headers: Headers;
  body?: ReadableStream | null;
  timeoutMs: number;
  requestId: string;
}

/** One request, with nothing decoded and no redirect followed. No answer gives a 502 or a 504. */
export async function send(url: string, outgoing: Outgoing): Promise<Response> {
  const { method, headers, timeoutMs, requestId } = outgoing;
  const abort = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  let isWaiting = true;
  const allow = (ms: number) => {
    clearTimeout(timer ?? null);
    if (isWaiting) timer = setTimeout(() => abort.abort(), ms);
  };

  let body: ReadableStream | null = null;
  if (outgoing.body) {
    const length = headers.get("content-length");
    const pipe = length ? new FixedLengthStream(Number(length)) : new IdentityTransformStream();
    const startClock = () => allow(timeoutMs);
    outgoing.body.pipeTo(pipe.writable).then(startClock, startClock);
    body = pipe.readable;
  } else headers.delete("content-length");
  allow(body ? MAX_UPLOAD_MS : timeoutMs);

  try {
    const init = { method, headers, body, signal: abort.signal, ...VERBATIM };
    const response = await fetch(url, init).catch((error: unknown) => {
      // An origin may close an idle connection just as it is reused (RFC 9112, 9.3.1).
      if (abort.signal.aborted || (method !== "GET" && method !== "HEAD")) throw error;
      return fetch(url, init);
    });
    const isValid = response.webSocket || (response.status >= 200 && response.status < 600);
    const kind = isValid ? PLATFORM_FAILURES.get(response.status) : "destination_unavailable";
    if (!kind) return response;
    await response.body?.cancel();
    return fail({ kind, requestId }, `status ${response.status}`);
  } catch (error) {
    const kind = abort.signal.aborted ? "http_response_timeout" : "destination_unavailable";
    return fail({ kind, requestId }, errorMessage(error));
  } finally {
    isWaiting = false;
    clearTimeout(timer ?? null);
  }
}
