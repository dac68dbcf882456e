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

export type OriginFailure = keyof typeof FAILURES;

const failures = new WeakMap<Response, OriginFailure>();

export function failureResponse(failure: OriginFailure): Response {
  const { status, message } = FAILURES[failure];
  const response = new Response(`${message}\n`, {
    status,
    headers: { "cache-control": "no-store", "proxy-status": `Selvedge; error=${failure}` },
  });
  failures.set(response, failure);
  return response;
}

/** Tells a response made by `failureResponse` from an error that the origin itself sent. */
export function failureOf(response: Response): OriginFailure | undefined {
  return failures.get(response);
}
