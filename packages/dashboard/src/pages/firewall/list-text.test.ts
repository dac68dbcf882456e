import { expect, it } from "vitest";
import { formatItems, parseItems } from "./list-text.ts";

it("reads a pasted list, however it was saved", () => {
  const text =
    '\uFEFF# Offices\r\n\r\n192.0.2.1, "192.0.2.2";\t2001:db8::/32 # floor #2\r10.0.0.0/8\n';
  const items = parseItems(text, "ip");
  expect(items.map(({ ip }) => ip)).toEqual([
    "192.0.2.1",
    "192.0.2.2",
    "2001:db8::/32",
    "10.0.0.0/8",
  ]);
  expect(items[2]?.comment).toBe("floor #2");
  expect(parseItems(formatItems(items), "ip")).toEqual(items);
});

it("takes AS numbers with or without their prefix, and names a line that has none", () => {
  expect(parseItems("AS64500\n64501", "asn")).toEqual([{ asn: 64500 }, { asn: 64501 }]);
  expect(() => parseItems("64500\nnetwork", "asn")).toThrow("Line 2");
});
