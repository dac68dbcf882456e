import { dsvFormat } from "d3-dsv";
import { Refusal } from "../refusal.ts";
import { HOSTNAME } from "./items.ts";
import type { ListKind } from "./list.ts";
import { OPTIONS } from "./redirect-item.ts";

/** The first word of a line that names its columns. */
const HEADING = /^"?(?:host|domain|name)[a-z_]*\b(?![.-])/i;
const COMMENT_LINE = /^"?(?:[#;]|\/\/\s)/;
const BLANK_LINE = /^[\s,;"]*$/;
const WORD = /[^\s,"]+/g;
/** What is meant as an address, rightly spelt or not. */
const LIKE_ADDRESS =
  /^(?:\d+\.\d+\.[\d./-]*|[\da-f:.]*::[\da-f:./]*|(?:[\da-f]+:){3}[\da-f:./]+)$/i;
const AS_NUMBER = /^(?:AS)?(\d+)$/i;
/** The separator is whichever stands before the target. */
const SEPARATOR = /([,;\t]) *"?(?:[a-z][a-z\d+-]*:|\/)/i;

const LIKE_VALUE = {
  ip: (word: string) => LIKE_ADDRESS.test(word),
  asn: (word: string) => AS_NUMBER.test(word),
  hostname: (word: string) => word.includes(".") && HOSTNAME.test(word.toLowerCase()),
};

const COMMAS = dsvFormat(",");
const FORMATS: Record<string, typeof COMMAS> = { ";": dsvFormat(";"), "\t": dsvFormat("\t") };

/** Whether a line before the first item is a title, or the names of columns. */
export function isTitle(line: string, kind: ListKind): boolean {
  const [first = ""] = line.match(/[^\s,;"]+/) ?? [];
  if (kind === "hostname") return HEADING.test(line) || /^[^.#;]+ [^.#;]+$/.test(line);
  return kind === "redirect" ? !/[./]/.test(line) : !/[\d.]|:./.test(first);
}

/**
 * The items on a trimmed line of a published blocklist, or of a CSV file of redirects.
 * They are in the API's shape, and still have to pass `checkItem`.
 *
 * @example
 * itemsOnLine("192.0.2.0/24 ; SBL1", "ip"); // [{ ip: "192.0.2.0/24", comment: "SBL1" }]
 */
export function itemsOnLine(line: string, kind: ListKind): unknown[] {
  if (BLANK_LINE.test(line) || COMMENT_LINE.test(line)) return [];
  if (kind === "redirect") return [{ redirect: redirectOn(line) }];

  const mark = line.search(/[#;]/);
  const content = mark < 0 ? line : line.slice(0, mark);
  const words = content.match(WORD) ?? [];
  // A hosts file puts an address that leads nowhere before each name.
  if (kind === "hostname" && /^(?:0\.0\.0\.0|127\.0\.0\.1)\s+\S/.test(content)) words.shift();
  const [first = "", second = ""] = words;
  if (kind === "ip" && /^(?:-|255\.255\.[\d.]+)$/.test(second)) {
    throw new Refusal("invalid", "Write a range with a prefix length, as in 192.0.2.0/24");
  }

  // What follows the first value is more values, or else a column that describes it.
  const values = LIKE_VALUE[kind](second) ? words : [first];
  const isDescribed = values.length < words.length;
  const rest = isDescribed
    ? line.slice(line.indexOf(first) + first.length)
    : line.slice(content.length);
  if (kind === "ip" && rest.startsWith(";") && rest.match(/[^\s,;]+/g)?.every(LIKE_VALUE.ip)) {
    throw new Refusal("invalid", "A ; starts a comment. Put a comma between addresses");
  }
  const comment = unquoted(rest.replace(/^"?[\s,]*[#;]*|[\s,;]+$/g, "").trim()) || undefined;
  return values.map((value) => {
    if (kind === "ip") return { ip: value, comment };
    if (kind === "hostname") return { hostname: { url_hostname: value }, comment };
    const digits = AS_NUMBER.exec(value)?.[1];
    if (!digits) throw new Refusal("invalid", `${JSON.stringify(value)} is not an AS number`);
    return { asn: Number(digits), comment };
  });
}

function unquoted(text: string): string {
  return /^"(?:[^"]|"")*"$/.test(text) ? text.slice(1, -1).replaceAll('""', '"') : text;
}

function redirectOn(line: string) {
  const format = FORMATS[SEPARATOR.exec(line)?.[1] ?? ""] ?? COMMAS;
  const cells = format.parseRows(line).flat();
  const [source_url, target_url = "", status, ...options] = cells.map((cell) => cell.trim());
  if (options.slice(OPTIONS.length).some(Boolean)) {
    throw new Refusal("invalid", "Too many columns. Put quotes around a URL that has a comma");
  }
  const flags = OPTIONS.map((name, column) => {
    const cell = options[column]?.toLowerCase() || "false";
    if (cell === "true" || cell === "false") return [name, cell === "true"];
    throw new Refusal("invalid", `${JSON.stringify(cell)} is neither TRUE nor FALSE`, [name]);
  });
  return {
    source_url,
    target_url,
    status_code: Number(status || 301),
    ...Object.fromEntries(flags),
  };
}
