/** One server of an origin pool, as a gateway has found it. */
export interface ServerReport {
  /** The pool's name and the server's position in it, such as `app/1`. */
  name: string;
  state: "unknown" | "up" | "down";
  latency_ms: number | null;
}

/** The local gateway's binding for a server that it reaches directly. */
export function directBinding(serverUrl: string): string {
  return `ORIGIN ${serverUrl}`;
}

/** How a local gateway addresses the relay of `selvedge start`. Values are percent-encoded. */
export const RELAY_HEADERS = {
  server: "selvedge-server",
  /** The file of a private CA. */
  ca: "selvedge-ca",
  /** Asks only whether the server takes connections. */
  probe: "selvedge-probe",
  /** In the relay's answer: why there is none from the server. */
  error: "selvedge-error",
} as const;
