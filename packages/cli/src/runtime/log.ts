export type OnLog = (line: string) => void;

/** A line in the form that the Workers log. */
export function logLine(level: "info" | "warn" | "error", event: string, fields = {}): string {
  return JSON.stringify({ time: new Date().toISOString(), level, event, ...fields });
}
