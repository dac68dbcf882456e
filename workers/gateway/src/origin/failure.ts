import { log } from "@selvedge/platform";

/** The ways of getting no answer, by their names in Proxy-Status (RFC 9209). */
const FAILURES = {
  destination_unavailable: {
    status: 502,
    message: "502 Bad Gateway: the origin server could not be reached, or sent no valid response.",
  },
  http_response_timeout: {
    status: 504,
    message: "504 Gateway Timeout: the origin server did not answer in time.",
  },
  proxy_loop_detected: {
    status: 508,
    message: "508 Loop Detected: the origin leads back to this proxy. Check the origin's address.",
  },
} as const;

export interface OriginFailure {
  kind: keyof typeof FAILURES;
  /** The request that met it, and under which it is logged. Those that waited on it share that. */
  requestId: string;
}

const failures = new WeakMap<Response, OriginFailure>();

/** Logs a failure that has just happened, and gives its response. */
export function fail(failure: OriginFailure, error?: string): Response {
  log("warn", "origin.failed", { request_id: failure.requestId, failure: failure.kind, error });
  return failureResponse(failure);
}

export function failureResponse(failure: OriginFailure): Response {
  const { kind, requestId } = failure;
  const { status, message } = FAILURES[kind];
  const response = new Response(`${message}\nRequest ID: ${requestId}\n`, {
    status,
    headers: {
      "cache-control": "no-store",
      "proxy-status": `Selvedge; error=${kind}`,
      "x-request-id": requestId,
    },
  });
  failures.set(response, failure);
  return response;
}

/** Tells a response made by `failureResponse` from an error that the origin itself sent. */
export function failureOf(response: Response): OriginFailure | undefined {
  return failures.get(response);
}
