import { Refusal } from "../refusal.ts";
import { HOSTNAME } from "./items.ts";
import type { ListKind } from "./list.ts";
import { redirectRows } from "./redirect-csv.ts";

const HEADING = /^(?:host(?:_?name)?|domain|name)s?$/i;
const COMMENT_LINE = /^\s*"?(?:[#;]|\/\/\s)/;
const BLANK_LINE = /^[\s,;"]*$/;
const WORD = /[^\s,"]+/g;
/** What is meant as an address, rightly spelt or not. */
const LIKE_ADDRESS =
  /^(?:\d+\.\d+\.[\d./-]*|[\da-f:.]*::[\da-f:./]*|(?:[\da-f]+:){3}[\da-f:./]+)$/i;
const AS_NUMBER = /^(?:AS)?(\d+)$/i;

const LIKE_VALUE = {
  ip: (word: string) => word.length < 64 && LIKE_ADDRESS.test(word),
  asn: (word: string) => AS_NUMBER.test(word),
  hostname: (word: string) => word.includes(".") && HOSTNAME.test(word.toLowerCase()),
};

type ValueKind = keyof typeof LIKE_VALUE;

/**
 * Reads a published blocklist, or a CSV file of redirects, line by line. The items are in the
 * API's shape, and still have to pass `checkItem`.
 *
 * @example
 * lineReader("ip")("192.0.2.0/24 ; SBL1"); // [{ ip: "192.0.2.0/24", comment: "SBL1" }]
 */
export function lineReader(kind: ListKind): (line: string) => unknown[] {
  let started = false;
  const read =
    kind === "redirect"
      ? redirectRows()
      : (line: string) => {
          started ||= !isTitle(line.trim(), kind);
          return started ? valuesOn(line.trim(), kind) : [];
        };
  return (line) => (BLANK_LINE.test(line) || COMMENT_LINE.test(line) ? [] : read(line));
}

/** A title or a heading holds nothing that could be meant as a value. */
function isTitle(line: string, kind: ValueKind): boolean {
  const [first = "", ...rest] = line.replace(/[#;].*/, "").match(WORD) ?? [];
  if (/[.\d]|:./.test(first) || rest.some(LIKE_VALUE[kind])) return false;
  return kind !== "hostname" || rest.length > 0 || HEADING.test(first);
}

function valuesOn(line: string, kind: ValueKind): unknown[] {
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
  const comment =
    unquoted(rest.replace(/^"?[\s,]*[#;]*|(?<![\s,])[\s,]+$/g, "").trim()) || undefined;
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
