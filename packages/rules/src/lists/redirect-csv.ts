import { dsvFormat } from "d3-dsv";
import { Refusal } from "../refusal.ts";
import { OPTIONS } from "./redirect-item.ts";

/** Cloudflare's order, for a file that does not name its columns. */
const COLUMNS: readonly string[] = ["source_url", "target_url", "status_code", ...OPTIONS];
const SHORT_NAMES = new Map([
  ["source", "source_url"],
  ["from", "source_url"],
  ["target", "target_url"],
  ["to", "target_url"],
  ["status", "status_code"],
]);

const FORMATS = { ",": dsvFormat(","), ";": dsvFormat(";"), "\t": dsvFormat("\t") };
/** With no heading to show it, the separator is whichever stands before the target. */
const BEFORE_TARGET = /[,;\t](?= *"?(?:[a-z][a-z\d+-]*:|\/))/i;

/** Reads a file of redirects, line by line. A title or a heading gives nothing. */
export function redirectRows(): (line: string) => unknown[] {
  let heading: { columns: string[]; separator: string } | undefined;
  let started = false;
  return (line) => {
    if (!started && !/[./]/.test(line)) {
      const separator = /[,;\t]/.exec(line)?.[0] ?? ",";
      const columns = cellsOf(line, separator).map(columnNamed);
      if (columns.includes("source_url") && columns.includes("target_url")) {
        heading = { columns, separator };
      }
      return [];
    }
    started = true;
    const cells = cellsOf(line, heading?.separator ?? BEFORE_TARGET.exec(line)?.[0] ?? ",");
    return [itemOf(cells, heading?.columns ?? COLUMNS)];
  };
}

function cellsOf(line: string, separator: string): string[] {
  const [cells = []] = FORMATS[separator as keyof typeof FORMATS].parseRows(line);
  return cells.map((cell) => cell.trim());
}

function columnNamed(cell: string): string {
  const name = cell.toLowerCase().replace(/[\s-]+/g, "_");
  return SHORT_NAMES.get(name) ?? name;
}

function itemOf(cells: string[], columns: readonly string[]) {
  if (cells.slice(columns.length).some(Boolean)) {
    throw new Refusal("invalid", "Too many columns. Put quotes around a URL that has a comma");
  }
  const cell = (name: string) => cells[columns.indexOf(name)] ?? "";
  const options = OPTIONS.map((name) => {
    const value = cell(name).toLowerCase() || "false";
    if (value === "true" || value === "false") return [name, value === "true"];
    const message = `${JSON.stringify(value)} is neither TRUE nor FALSE`;
    throw new Refusal("invalid", message, ["redirect", name]);
  });
  const redirect = {
    source_url: cell("source_url"),
    target_url: cell("target_url"),
    status_code: Number(cell("status_code") || 301),
    ...Object.fromEntries(options),
  };
  return { redirect, comment: cell("comment") || undefined };
}
