export interface Finding {
  check: "workers" | "origin" | "cache" | "purge" | "images" | "sandbox" | "clocks";
  /** A note may be as the owner wants it. */
  verdict: "ok" | "note" | "fault";
  text: string;
  remedy?: string;
}

/** `findingsOf("cache").fault("It stores nothing.", "Do this.")` */
export function findingsOf(check: Finding["check"]) {
  return {
    ok: (text: string): Finding => ({ check, verdict: "ok", text }),
    note: (text: string, remedy: string): Finding => ({ check, verdict: "note", text, remedy }),
    fault: (text: string, remedy: string): Finding => ({ check, verdict: "fault", text, remedy }),
  };
}

export function causeOf(error: unknown): string {
  const { message, cause } = error as Error;
  return cause instanceof Error ? cause.message : message;
}

export const REQUEST_MS = 60_000;
export const READ_LOGS = "Read the logs of `start`, or Workers Logs. If deployed, deploy again.";
