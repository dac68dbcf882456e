import { seededRandom } from "@selvedge/testing";
import { describe, expect, it } from "vitest";
import { firstOccurrences, hashAt, VARIANTS } from "./hash.ts";
import { parseHash, toHex } from "./hex.ts";
import { MAX_CAPTIONS, MAX_LINE_LENGTH } from "./line-reader.ts";
import { formatLines, IMPORT_BATCH, readBatches } from "./lines.ts";
import { MAX_LABEL_LENGTH } from "./row.ts";
import { uniformHashes } from "./samples.ts";

const random = seededRandom(1);
const [A = "", B = ""] = [0, 1].map(() => toHex(uniformHashes(1, random)));

async function read(text: string | Uint8Array, chunkBytes = 1 << 16) {
  const bytes = typeof text === "string" ? new TextEncoder().encode(text) : text;
  async function* chunks() {
    for (let at = 0; at < bytes.length; at += chunkBytes) yield bytes.subarray(at, at + chunkBytes);
  }
  const seen = { entries: [] as [string, string | null][], lastLine: 0, error: "" };
  try {
    for await (const { hashes, labels, lastLine } of readBatches(chunks())) {
      for (const [at, label] of labels.entries())
        seen.entries.push([toHex(hashAt(hashes, at)), label]);
      seen.lastLine = lastLine;
    }
  } catch (error) {
    seen.error = (error as Error).message;
  }
  return seen;
}

describe("a file of hashes", () => {
  it.each([
    ["as exported", `${A} café au lait\n${B}\n`],
    ["from Windows", `\ufeff${A} café au lait\r\n${B}\r\n`],
    ["with bare carriage returns", `${A} café au lait\r${B}\r`],
    ["in capitals, with no final newline", `${A.toUpperCase()} café au lait\n${B.toUpperCase()}`],
    [
      "with spaces between bytes",
      `${A.replace(/../g, "$& ")} café au lait\n  ${B.replace(/.{32}/g, "$& ")}\n`,
    ],
    ["with comments and blank lines", `# banned\n\n${A}\tcafé au lait \n \n${B}\n\n`],
    ["from a spreadsheet", `Hash;Label;\n${A};café au lait;\n;;\n${B};;\n`],
    ["quoted", `"hash","label"\n"${A}","café au lait"\n"${B}",""\n`],
    ["under spaced titles", ` hash   label\n${A} café au lait\n${B}\n`],
    ["under a title", `Hashes\nFace list, exported 2026-03-01 12:00\n\n${A} café au lait\n${B}\n`],
    [
      "under a title and titles",
      `Banned;;\n;;\nNo.;Image hash;Label\n1;${A};café au lait\n2;${B};\n`,
    ],
    ["under titles of its own", `fingerprint,name\n${A},café au lait\n${B},\n`],
    ["under the most captions", `${"Note\n".repeat(MAX_CAPTIONS)}${A} café au lait\n${B}\n`],
    ["with the hash last", `sep=;\nFile;Hash\ncafé au lait;${A}\n;${B}\n`],
    ["with more columns", `id,hash,notes,label\n1,${A},"a, ""b""",café au lait\n2,${B}\n`],
    [
      "with rows that look like comments",
      `no.\tlabel\thash\n# a, b\n#1\tcafé au lait\t${A}\n\t\t${B}\n`,
    ],
  ])("reads the same %s, wherever its chunks end", async (_, text) => {
    for (const chunkBytes of [1, 7, 1 << 16]) {
      expect(await read(text, chunkBytes)).toEqual({
        entries: [
          [A, "café au lait"],
          [B, null],
        ],
        lastLine: text.trimEnd().split(/\r\n|\r|\n/).length + (text.endsWith("\n\n") ? 1 : 0),
        error: "",
      });
    }
  });

  it.each([
    [B.slice(2), "expected 288 hex digits, but found 286"],
    [`${B.slice(2)} ad banner`, 'expected 288 hex digits, but found 286, then " "'],
    [
      "Banned images",
      'expected 288 hex digits first. A comment needs a # before it, and a table needs a column titled "hash"',
    ],
    [`"${B}","a","b"`, "it has a third column. Add a line of titles, such as hash,label,notes"],
    [`${B},"two\nlines"`, "a quote is not closed. A field cannot span lines"],
    ["hash,file,date", 'it has several columns beside the hash. Title one of them "label"'],
    [`${B}00`, "expected 288 hex digits, but found more"],
    [`${B.slice(0, 9)}g${B.slice(10)}`, 'expected 288 hex digits, but found 9, then "g"'],
    [`${B}:x`, "expected a space, comma or semicolon between the hash and its label"],
    [`${B} a\0b`, "the label holds a control character or broken text"],
    [`${B} ${"x".repeat(MAX_LABEL_LENGTH + 1)}`, "the label is over the limit of 256 characters"],
    [B.padEnd(MAX_LINE_LENGTH + 1), "it is over the limit of 2000 characters"],
  ])("stops at bad line %#, and keeps what came before", async (line, cause) => {
    expect(await read(`${A}\n\n${line}\n${B}\n`, 100)).toEqual({
      entries: [[A, null]],
      lastLine: 2,
      error: `Line 3: ${cause}`,
    });
  });

  it.each([
    [",a;", "a;"],
    [";a,;;", "a,"],
    [" a,", "a,"],
    [",a, b,,", "a, b"],
    [',"a,"', "a,"],
    [',"a"", b"', 'a", b'],
    [' "a" and "b"', '"a" and "b"'],
  ])("keeps the punctuation of the label in %s", async (rest, label) => {
    expect((await read(A + rest)).entries).toEqual([[A, label]]);
  });

  it.each([
    ["cut short", `${A.slice(0, 100)} cat`],
    ["cut to a stub", "3fa9 cat"],
    ["cut short, with a label like a title", `${A.slice(0, 100)},hash`],
    ["with a wrong first digit", `x${A.slice(1)}`],
    ["in base64", Buffer.from(A, "hex").toString("base64")],
    ["in decimal", Buffer.from(A, "hex").join()],
  ])("never takes a first hash that is %s for a title", async (_, line) => {
    const { entries, error } = await read(`Banned images\n${line}\n${B}\n`);
    expect([entries, error]).toEqual([[], expect.stringMatching(/^Line 2: expected 288 hex/)]);
  });

  it.each([
    [`hash,label\nN/A,cat\n${B}`, "Line 2: expected 288 hex digits first"],
    [`sum,name,date\n${A},cat,today`, 'Line 2: it has 3 columns. Title one of them "hash"'],
    ["Dear Sir,\nno hashes today.", "Line 2: the text has ended, with no hash in it"],
    [`${"Note\n".repeat(MAX_CAPTIONS + 1)}${A}`, "Line 21: expected 288 hex digits first"],
  ])("refuses unclear opening %#", async (text, error) => {
    expect(await read(text)).toMatchObject({ entries: [], error: expect.stringContaining(error) });
  });

  it("refuses a row that is wider than its titles", async () => {
    const { error } = await read(`label,hash\na, b,${A}`);
    expect(error).toMatch(/^Line 2: it has more than 2 columns/);
  });

  it("takes a label and a line of the greatest length", async () => {
    const label = "x".repeat(MAX_LABEL_LENGTH);
    const { entries } = await read(`${`${A} ${label}`.padEnd(MAX_LINE_LENGTH)}\r\n`, 1);
    expect(entries).toEqual([[A, label]]);
  });

  it("refuses another encoding rather than garble a label", async () => {
    expect((await read(Buffer.from(`${A} café`, "latin1"))).error).toMatch(/not UTF-8/);
    expect((await read(Buffer.from(`\ufeff${A}`, "utf16le"))).error).toMatch(/not UTF-8/);
    expect((await read(Buffer.from(`Title\n${A}`, "utf16le"))).error).toMatch(/not UTF-8/);
  });

  it("gives up on a line that never ends", async () => {
    async function* endless() {
      while (true) yield new Uint8Array(100).fill(48);
    }
    await expect(Array.fromAsync(readBatches(endless()))).rejects.toThrow("Line 1: it is over");
  });

  it("reads back whatever it writes, across batches", async () => {
    const awkward = ['"quoted"', ",comma", "; x;", "a, b,", '"', "# no comment", "beef", null];
    const labels = Array.from({ length: IMPORT_BATCH + 1 }, (_, at) => awkward[at % 8] ?? null);
    const hashes = uniformHashes(labels.length, random);
    const { entries } = await read(formatLines({ hashes, labels }));
    expect(entries).toEqual(labels.map((label, at) => [toHex(hashAt(hashes, at)), label]));
  });
});

describe("a picture's variants", () => {
  const variants = uniformHashes(VARIANTS, random);
  const entries = { hashes: parseHash(A), labels: ["cat"], variants: new Map([[0, variants]]) };
  const line = formatLines(entries);
  const batchesOf = (text: string) => Array.fromAsync(readBatches(new Blob([text]).stream()));

  it.each([
    ["as exported", line],
    ["in capitals, from Windows", line.toUpperCase().replace("CAT", "cat").replace("\n", "\r\n")],
    ["with the tab made a space", line.replace("\t", "    ")],
    ["with every cell quoted", line.replace(/[^\t\n]+/g, '"$&"')],
    ["in the first column", `variants,hash,label\n${line.trim().split("\t")[1]},${A},cat\n`],
    ["from a spreadsheet", `hash;label;variants\n${A};cat;"${line.trim().split("\t")[1]}";\n`],
  ])("are read %s", async (_, text) => {
    expect(await batchesOf(text)).toMatchObject([entries]);
  });

  it("are refused if cut short, or from a later release", async () => {
    for (const length of [320, 5000]) {
      expect((await read(line.slice(0, length))).error).toMatch(/^Line 1: .* damaged/);
    }
    expect((await read(line.replace("variants1", "variants2"))).error).toMatch(/version 2/);
  });

  it("count towards a batch, and may arrive in any chunks", async () => {
    expect(await batchesOf(line.repeat(50))).toHaveLength(2);
    expect((await read(line.repeat(2), 1000)).entries).toHaveLength(2);
  });
});

it("a lone hash allows nothing after it", () => {
  expect(toHex(parseHash(` ${A.toUpperCase()}\n`))).toBe(A);
  expect(() => parseHash(`${A} label`)).toThrow("nothing after");
});

it("repeats are told from hashes that differ in any one byte value", () => {
  const hashes = new Uint8Array(144 * 512).map((_, at) => (at % 144 ? 0 : at / 144));
  expect(firstOccurrences(hashes)).toEqual([...Array(256).keys()]);
});
