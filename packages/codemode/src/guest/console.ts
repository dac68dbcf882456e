import { MAX_LOG_LENGTH } from "../limits.ts";
import { serialise } from "../serialise.ts";

const MAX_VALUE_LENGTH = 2000;
const METHODS = ["log", "info", "debug", "dir", "table", "trace", "warn", "error"] as const;

function format(value: unknown): string {
  const simple = typeof value !== "object" || value instanceof Error;
  return simple ? String(value) : serialise(value, MAX_VALUE_LENGTH).json;
}

/** Redirects the console, and returns a function that gives what was printed. */
export function captureConsole(): () => string {
  const lines: string[] = [];
  let room = MAX_LOG_LENGTH;
  let dropped = 0;
  for (const method of METHODS) {
    const prefix = method === "warn" || method === "error" ? `[${method}] ` : "";
    console[method] = (...values: unknown[]) => {
      if (room <= 0) {
        dropped++;
        return;
      }
      const line = prefix + values.map(format).join(" ");
      lines.push(line.length > room ? `${line.slice(0, room)}…` : line);
      room -= line.length + 1;
    };
  }
  return () => [...lines, ...(dropped > 0 ? [`… ${dropped} more lines`] : [])].join("\n");
}
