import { expect, it } from "vitest";
import { decisionFor } from "../decision.ts";
import { START } from "../fixtures.ts";
import { normaliseAcceptEncoding } from "./accept-encoding.ts";
import { formatCacheStatus } from "./cache-status.ts";
import { endToEndHeaders } from "./hop-by-hop.ts";
import { parseHttpDate } from "./http-date.ts";
import { splitList } from "./list.ts";

it.each([
  ["Sun, 06 Nov 1994 08:49:37 GMT", "1994-11-06T08:49:37Z"],
  ["SUN, 06 NOV 1994 08:49:37 gmt", "1994-11-06T08:49:37Z"],
  ["Sunday, 06-Nov-94 08:49:37 GMT", "1994-11-06T08:49:37Z"],
  ["Thursday, 18-Aug-50 02:01:18 GMT", "2050-08-18T02:01:18Z"],
  ["Sun Nov  6 08:49:37 1994", "1994-11-06T08:49:37Z"],
])("reads the date %j", (text, iso) => {
  expect(parseHttpDate(text, START)).toBe(Date.parse(iso));
});

it.each(["0", "2050-01-01", "Mon, 31 Feb 2050 00:00:00 GMT", "Sun, 06 Nov 2050 08:49:37 UTC"])(
  "refuses the date %j",
  (text) => expect(parseHttpDate(text, START)).toBeUndefined(),
);

it("splits lists outside quotes only", () => {
  expect(splitList(String.raw` a, ,b="1,\"2", c="open, d`)).toEqual([
    "a",
    String.raw`b="1,\"2"`,
    'c="open, d',
  ]);
});

it.each([
  [null, "identity"],
  ["gzip, deflate, br, zstd", "br, gzip"],
  ["GZIP;q=0.5, br;q=0", "gzip"],
  ["*, gzip;q=0", "br"],
])("reduces Accept-Encoding %j to %j", (value, expected) => {
  expect(normaliseAcceptEncoding(value)).toBe(expected);
});

it("strips hop-by-hop fields and keeps cookies apart", () => {
  const headers = new Headers({ connection: "X-Hop", "x-hop": "1", te: "trailers", secret: "1" });
  headers.append("set-cookie", "a=1");
  headers.append("set-cookie", "b=2");
  expect([...endToEndHeaders(headers, (name) => name === "secret")]).toEqual([
    ["set-cookie", "a=1"],
    ["set-cookie", "b=2"],
  ]);
});

it("writes Cache-Status", () => {
  expect(formatCacheStatus("Edge", { ...decisionFor("fresh"), remaining: 5 })).toBe(
    'Edge; hit; ttl=5; detail="fresh"',
  );
  expect(
    formatCacheStatus("Edge", { ...decisionFor("changed"), originStatus: 200, stored: true }),
  ).toBe('Edge; fwd=stale; fwd-status=200; stored; detail="changed"');
});
