import { expect, test } from "vitest";
import { decodeDocument, defineDocument } from "./documents.ts";

const names = defineDocument({
  name: "names",
  version: 2,
  initial: [],
  upgrade: (commaSeparated) => commaSeparated.split(","),
});

test("a document reads as its initial value, as written, or through its upgrade", () => {
  expect(decodeDocument(names)).toEqual([]);
  expect(decodeDocument(names, { version: 2, json: '["a"]' })).toEqual(["a"]);
  expect(decodeDocument(names, { version: 1, json: '"a,b"' })).toEqual(["a", "b"]);
});

test("a document from a later release is refused, not misread", () => {
  expect(() => decodeDocument(names, { version: 3, json: "[]" })).toThrow("version 3 of names");
});
