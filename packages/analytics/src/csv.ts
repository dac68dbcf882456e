import type { Row, Value } from "./query.ts";

function toCell(value: Value | undefined): string {
  if (typeof value !== "string") return String(value ?? "");
  // Visitors choose paths and agents. A spreadsheet would run one that starts like a formula.
  const text = /^(?:\s*[=+\-@]|[\t\r])/.test(value) ? `'${value}` : value;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** RFC 4180, with a header line. */
export function toCsv(columns: readonly string[], rows: readonly Row[]): string {
  const lines = [columns, ...rows.map((row) => columns.map((name) => row[name]))];
  return lines.map((cells) => `${cells.map(toCell).join(",")}\r\n`).join("");
}
