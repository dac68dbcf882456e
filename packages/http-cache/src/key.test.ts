import { expect, it } from "vitest";
import { type Case, policyOf } from "./fixtures.ts";
import { customKey, keyedQuery } from "./key.ts";

const TRACKING = { settings: { ignoredParameters: ["utm_*", "fbclid"] } };
const byRule = (query_string: object): Case => ({
  ...TRACKING,
  overrides: { cache_key: { custom_key: { query_string } } },
});

it.each<[Case, string, string]>([
  [{}, "/a?b=1&a=%20", "?b=1&a=%20"],
  [TRACKING, "/a?utm_source=x&v=1&fbclid", "?v=1"],
  [TRACKING, "/a?utm%5Fsource=x", ""],
  [TRACKING, "/a?fbclid2=x&?fbclid=1", "?fbclid2=x&?fbclid=1"],
  [TRACKING, "/a?utm_x=1;admin=1", "?utm_x=1;admin=1"],
  [{ settings: { sortQuery: true } }, "/a?b=2&a=1&b=1", "?a=1&b=2&b=1"],
  [{ settings: { cacheLevel: "simplified" } }, "/a.css?v=1", ""],
  [{ settings: { cacheLevel: "simplified" } }, "/search?q=1", "?q=1"],
  [byRule({ include: { list: ["v"] } }), "/a?x=1&v=2", "?v=2"],
  [byRule({ include: { all: true } }), "/a?fbclid=1", "?fbclid=1"],
  [byRule({ exclude: { list: ["x"] } }), "/a?x=1&v=2", "?v=2"],
  [byRule({ exclude: { all: true } }), "/a?x=1", ""],
])("%j keys %s as %j", (example, path, expected) => {
  expect(keyedQuery(policyOf(example), new URL(path, "https://example.com"))).toBe(expected);
});

it("keys on what a rule names and on nothing else", () => {
  const custom_key = { header: { include: ["x-plan"] }, cookie: { check_presence: ["session"] } };
  const keyFor = (headers: Record<string, string>) =>
    customKey(
      policyOf({ overrides: { cache_key: { custom_key } } }),
      new URL("https://example.com"),
      new Headers(headers),
      {
        deviceType: () => "desktop",
        country: undefined,
      },
    );
  expect(keyFor({ cookie: "a=1; session=1" })).toBe(keyFor({ cookie: "session=2", other: "1" }));
  expect(keyFor({ cookie: "session=1" })).not.toBe(keyFor({ cookie: "old_session=1" }));
  expect(keyFor({ "x-plan": "free" })).not.toBe(keyFor({ "x-plan": "paid" }));
});
