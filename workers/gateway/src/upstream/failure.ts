import { FAILURE_STATUSES, type Failure } from "@selvedge/http-cache/engine";
import { log } from "@selvedge/platform";

const MESSAGES: Record<Failure["kind"], string> = {
  destination_unavailable:
    "502 Bad Gateway: the origin server could not be reached, or sent no valid response.",
  http_response_timeout: "504 Gateway Timeout: the origin server did not answer in time.",
  proxy_loop_detected:
    "508 Loop Detected: the origin leads back to this proxy. Check the origin's address.",
};

/** Logs a failure that has just happened, and gives it as a reply. */
export function fail(failure: Failure, error?: string): { failure: Failure } {
  log("warn", "origin.failed", { request_id: failure.requestId, failure: failure.kind, error });
  return { failure };
}

export function failurePage({ kind, requestId }: Failure): Response {
  return new Response(`${MESSAGES[kind]}\nRequest ID: ${requestId}\n`, {
    status: FAILURE_STATUSES[kind],
    headers: {
      "cache-control": "no-store",
      "proxy-status": `Selvedge; error=${kind}`,
      "x-request-id": requestId,
    },
  });
}
