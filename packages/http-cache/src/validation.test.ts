import { expect, it } from "vitest";
import { httpDate, START, storedOf } from "./fixtures.ts";
import { selectRange } from "./range.ts";
import { fillHeaders, freshen, isNotModified } from "./validation.ts";

const FIELDS = { "cache-control": "max-age=1", etag: '"a,b"', "last-modified": httpDate(-100) };
const HEAD = { status: 200, statusText: "OK", headers: new Headers(FIELDS) };

it.each([
  [{ "if-none-match": '"x", W/"a,b"' }, true],
  [{ "if-none-match": "*" }, true],
  [{ "if-none-match": '"a"', "if-modified-since": httpDate(0) }, false],
  [{ "if-modified-since": httpDate(-100) }, true],
  [{ "if-modified-since": httpDate(-101) }, false],
  [{ "if-modified-since": "tomorrow" }, false],
])("%j is answered with 304: %s", (request, expected) => {
  expect(isNotModified(new Headers(request), HEAD, START)).toBe(expected);
});

it("revalidates with the stored validator in place of the client's conditions", () => {
  const request = new Headers({ "if-none-match": '"mine"', range: "bytes=1-", accept: "*/*" });
  expect(Object.fromEntries(fillHeaders(request, storedOf({ response: FIELDS })))).toEqual({
    accept: "*/*",
    "if-none-match": '"a,b"',
  });
});

it("takes a 304's fields, except those that describe the stored bytes", () => {
  const stored = storedOf({ response: { ...FIELDS, "content-length": "9", age: "50", kept: "1" } });
  const { headers } = freshen(
    stored,
    new Headers({ "cache-control": "max-age=7", "content-length": "0" }),
  );
  expect(Object.fromEntries(headers)).toEqual({
    ...FIELDS,
    "cache-control": "max-age=7",
    "content-length": "9",
    kept: "1",
  });
});

it.each([
  [{ range: "bytes=2-4" }, { start: 2, end: 5 }],
  [{ range: "bytes=2-400" }, { start: 2, end: 10 }],
  [{ range: "bytes=9-" }, { start: 9, end: 10 }],
  [{ range: "bytes=-3" }, { start: 7, end: 10 }],
  [{ range: "bytes=-30" }, { start: 0, end: 10 }],
  [{ range: "bytes=10-" }, "unsatisfiable"],
  [{ range: "bytes=-0" }, "unsatisfiable"],
  [{ range: "bytes=4-2" }, undefined],
  [{ range: "bytes=-" }, undefined],
  [{ range: "bytes=0-1,4-5" }, undefined],
  [
    { range: "bytes=0-0", "if-range": '"a,b"' },
    { start: 0, end: 1 },
  ],
  [
    { range: "bytes=0-0", "if-range": httpDate(-100) },
    { start: 0, end: 1 },
  ],
  [{ range: "bytes=0-0", "if-range": 'W/"a,b"' }, undefined],
  [{ range: "bytes=0-0", "if-range": '"old"' }, undefined],
])("%j selects %j of ten bytes", (request, expected) => {
  expect(selectRange(new Headers(request), HEAD, 10)).toEqual(expected);
});
