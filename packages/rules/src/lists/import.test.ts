import { describe, expect, it } from "vitest";
import { ItemReader, MAX_IMPORT_FAULTS, MAX_ITEM_LENGTH } from "./import.ts";

function readIn(pieces, kind) {
  const items = [];
  const reader = new ItemReader(kind, ([, value, comment]) =>
    items.push(comment ? `${value} | ${comment}` : value),
  );
  for (const piece of pieces) reader.write(piece);
  const faults = reader.end().map(({ line, path, message }) => `${line ?? path[0]}: ${message}`);
  return { items, faults };
}

/** The result must not depend on where the network cuts the text. */
function read(text, kind = "ip") {
  const whole = readIn([text], kind);
  expect(readIn(text.split(""), kind)).toEqual(whole);
  return whole;
}

const clean = (...items) => ({ items, faults: [] });

describe("a blocklist", () => {
  it.each(["\n", "\r\n", "\r"])("keeps its comments, with %j between lines", (end) => {
    const lines = [
      "\ufeff; Published 2026-01-01",
      "# 3 entries",
      "",
      "192.0.2.0/24 ; SBL1",
      "  2001:DB8::/32\t# seen twice; see #4 ",
      "198.51.100.7",
      "",
    ];
    expect(read(lines.join(end))).toEqual(
      clean("192.0.2.0/24 | SBL1", "2001:db8::/32 | seen twice; see #4", "198.51.100.7"),
    );
  });

  it("may have a title, columns and quotes, or several values on a line", () => {
    const text =
      'Blocked senders\nip,note\n"192.0.2.1","a, ""b"""\n192.0.2.2\t7\n,,\n::1, ::2 # both';
    expect(read(text)).toEqual(
      clean('192.0.2.1 | a, "b"', "192.0.2.2 | 7", "::1 | both", "::2 | both"),
    );
    expect(read("asn\nAS64500 ; scrapes\n64501, as64502", "asn")).toEqual(
      clean("64500 | scrapes", "64501", "64502"),
    );
    expect(read("Domain\nlocalhost\n0.0.0.0 Ads.example\n*.b.example spam", "hostname")).toEqual(
      clean("localhost", "ads.example", "*.b.example | spam"),
    );
    expect(read("name.example\nhost1", "hostname")).toEqual(clean("name.example", "host1"));
  });

  it("has each fault named by its line", () => {
    const lines = [
      "192.0.2",
      "::1",
      "nowhere",
      "::1 192.0.2.",
      "::1 - ::9",
      "10.0.0.0 255.255.0.0",
      "::1;::2",
    ];
    expect(read(lines.join("\r\n")).faults).toEqual([
      '1: "192.0.2" is not an IP address or CIDR range',
      '3: "nowhere" is not an IP address or CIDR range',
      '4: "192.0.2." is not an IP address or CIDR range',
      "5: Write a range with a prefix length, as in 192.0.2.0/24",
      "6: Write a range with a prefix length, as in 192.0.2.0/24",
      "7: A ; starts a comment. Put a comma between addresses",
    ]);
    expect(read("office,192.0.2.1\n::1").faults).toEqual([expect.stringMatching(/^1: "office"/)]);
    expect(read("1.2\n".repeat(100)).faults).toHaveLength(MAX_IMPORT_FAULTS);
  });

  it.each(["", "# nothing today\n", "Not Found"])("of %j does not empty a list", (text) => {
    expect(read(text).faults).toEqual([expect.stringContaining("no items")]);
  });

  it("stops at an endless line or item", () => {
    for (const start of ["::1 # ", '[{"comment":"']) {
      const { faults } = readIn([start, "x".repeat(MAX_ITEM_LENGTH + 1)], "ip");
      expect(faults).toEqual([expect.stringContaining("over the limit")]);
    }
  });
});

describe("a CSV file of redirects", () => {
  const rows = [
    ["Old address", "New address"],
    ["x.com/a", "https://y.com/a", "302", "", "", "", ""],
    ['"x.com/b,c;d"', "/b", "", "FALSE", "TRUE", "true"],
  ];

  it.each([",", ";", "\t", ", "])("is read with %j between columns", (separator) => {
    expect(read(rows.map((row) => row.join(separator)).join("\n"), "redirect")).toEqual(
      clean("x.com/a\thttps://y.com/a\t302\t0", "x.com/b,c;d\t/b\t301\t6"),
    );
  });

  it("goes by the names of its columns, if it has them", () => {
    const text =
      "Moved pages\nTo;Source URL;owner;Subpath matching;Comment\nhttps://y.com/;https://x.com/;me;TRUE;sold";
    expect(read(text, "redirect")).toEqual(clean("https://x.com/\thttps://y.com/\t301\t4 | sold"));
  });

  it("has each fault named by its line", () => {
    const lines = [
      "x.com/a,/b",
      "x.com/a,/b",
      "X.com/a,/c",
      "x.com/d",
      "x.com/e,/f,303",
      "x.com/g,/h,,yes",
    ];
    expect(read(lines.join("\n"), "redirect").faults).toEqual([
      "3: An earlier item redirects this source differently",
      "4: Required",
      "5: Use 301, 302, 307 or 308",
      '6: "yes" is neither TRUE nor FALSE',
    ]);
  });
});

describe("JSON", () => {
  it("is read item by item", () => {
    expect(read(' \n[{"ip":"::1","comment":"🙂 \\u00e9]"},\n{"ip":"::2"}]\n')).toEqual(
      clean("::1 | 🙂 é]", "::2"),
    );
    expect(read("[]")).toEqual(clean());
  });

  it.each([
    ['[{"ip":"::1"},{"asn":1}]', "1: An item of this list has `ip`"],
    ['[{"ip":"::1"},', "ends before its array"],
    ['[{"ip":"::1"}] x', "not valid"],
    ['[{"ip":"::1"},]', "not valid"],
    ['["::1"]', "expected object"],
    ['{"ip":"::1"}', "Expected an array"],
  ])("%s is refused", (text, message) => {
    expect(readIn([text], "ip").faults).toEqual([expect.stringContaining(message)]);
  });
});
