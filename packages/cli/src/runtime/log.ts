import { appendFile } from "node:fs";

export type OnLog = (line: string) => void;

/** A line in the form that the Workers log. */
export function logLine(level: "info" | "warn" | "error", event: string, fields = {}): string {
  return JSON.stringify({ time: new Date().toISOString(), level, event, ...fields });
}

/** Lines past this backlog are dropped. */
const MAX_BACKLOG = 8_000_000;

/**
 * Appends lines to a file or a descriptor, and never holds up or fails its caller: the reader may
 * have gone or stalled, or the disk be full. A file is opened for each batch, so it can be rotated.
 */
export function logWriter(target: string | number): OnLog {
  let backlog = "";
  let isWriting = false;
  function flush(): void {
    isWriting = backlog !== "";
    if (isWriting) appendFile(target, backlog, { mode: 0o640 }, flush);
    backlog = "";
  }
  return (line) => {
    if (backlog.length < MAX_BACKLOG) backlog += `${line}\n`;
    if (!isWriting) flush();
  };
}
