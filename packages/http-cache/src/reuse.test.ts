import { describe, expect, it } from "vitest";
import { browserCacheControl } from "./browser-ttl.ts";
import { type Case, policyOf, storedOf } from "./fixtures.ts";
import { ageOf, reuse, staleFallback } from "./reuse.ts";
import { matchesVariant } from "./vary.ts";

const withControl = (value: string) =>
  storedOf({ response: { "cache-control": value, etag: '"a"' } });

describe("reuse", () => {
  it.each([
    ["max-age=60", 59.9, "serve", "fresh"],
    ["max-age=60", 60, "revalidate", "TTL expired"],
    ["no-cache", 0, "revalidate", "no-cache"],
    ["s-maxage=60, stale-while-revalidate=30", 89, "update", "stale-while-revalidate"],
    ["max-age=60, stale-while-revalidate=30", 90, "revalidate", "TTL expired"],
    ["max-age=60, stale-while-revalidate=30, must-revalidate", 61, "revalidate", "TTL expired"],
  ])("%s after %d s: %s", (control, elapsed, action, reason) => {
    const decision = reuse(policyOf({}, elapsed), withControl(control), new Headers());
    expect(decision).toEqual({ action, reason });
  });

  it("does not serve stale while updating if a rule says so", () => {
    const policy = policyOf(
      { overrides: { serve_stale: { disable_stale_while_updating: true } } },
      61,
    );
    const stored = withControl("max-age=60, stale-while-revalidate=30");
    expect(reuse(policy, stored, new Headers()).action).toBe("revalidate");
  });

  it.each([
    ["no-cache", 10, "client request", "fresh"],
    ["max-age=5", 10, "client request", "fresh"],
    ["max-age=50", 10, "fresh", "fresh"],
    ["min-fresh=55", 10, "client request", "fresh"],
    ["max-stale=20", 70, "max-stale", "TTL expired"],
    ["max-stale=5", 70, "TTL expired", "TTL expired"],
  ])("obeys a client's %s only when told to", (wish, elapsed, obeyed, ignored) => {
    const reasonWhen = (respectClient: boolean) =>
      reuse(
        policyOf({ settings: { respectClient } }, elapsed),
        withControl("max-age=60"),
        new Headers({ "cache-control": wish }),
      ).reason;
    expect([reasonWhen(true), reasonWhen(false)]).toEqual([obeyed, ignored]);
  });

  it("adds the time in the cache to Age", () => {
    const stored = storedOf({ response: { "cache-control": "max-age=60", age: "5" } });
    expect(ageOf(policyOf({}, 7.9), stored)).toBe(12);
  });
});

it.each([
  ["max-age=60", 86_459, "unreachable", "origin unreachable"],
  ["max-age=60", 86_460, "unreachable", undefined],
  ["max-age=60", 61, 503, "origin error"],
  ["max-age=60, must-revalidate", 61, 502, undefined],
  ["max-age=60, stale-if-error=10", 69, 503, "origin error"],
  ["max-age=60, stale-if-error=10", 69, 404, undefined],
  ["max-age=60, stale-if-error=10", 70, "unreachable", undefined],
  ["max-age=60, proxy-revalidate", 61, "unreachable", undefined],
  ["s-maxage=60", 61, "unreachable", undefined],
  ["no-cache, stale-if-error=10", 1, "unreachable", undefined],
] as const)("%s after %d s and %s gives the fallback %s", (control, elapsed, answer, reason) => {
  expect(staleFallback(policyOf({}, elapsed), withControl(control), answer)).toBe(reason);
});

describe("Vary", () => {
  type Fields = Record<string, string>;
  const LANGUAGE = { vary: "Accept-Language, Foo", "content-language": "de" };
  it.each<[Fields, Fields, Fields, boolean]>([
    [{ vary: "Foo" }, { foo: "1,2", bar: "1" }, { foo: "1, 2" }, true],
    [{ vary: "Foo" }, { foo: "" }, {}, false],
    [{ vary: "Foo, Bar" }, { foo: "1", bar: "2" }, { foo: "2", bar: "1" }, false],
    [{ vary: "Cookie" }, { cookie: "a=1,2" }, { cookie: "a=1, 2" }, false],
    [
      { "content-encoding": "br" },
      { "accept-encoding": "br" },
      { "accept-encoding": "gzip" },
      false,
    ],
    [LANGUAGE, { "accept-language": "en, de" }, { "accept-language": "DE,en" }, true],
    [LANGUAGE, { "accept-language": "en, de" }, { "accept-language": "fr;q=0.5, de" }, true],
    [LANGUAGE, { "accept-language": "en, de" }, { "accept-language": "fr, de;q=0.5" }, false],
    [LANGUAGE, { "accept-language": "en, de" }, { "accept-language": "de", foo: "1" }, false],
  ])("%j stored for %j, asked with %j: %s", (fields, first, second, matches) => {
    const stored = storedOf({
      request: first,
      response: { "cache-control": "max-age=9", ...fields },
    });
    expect(matchesVariant(stored, new Headers(second))).toBe(matches);
  });
});

it.each<[Case, string, string | undefined]>([
  [{}, "max-age=5", undefined],
  [{ settings: { browserTtl: 60 } }, "public, max-age=5", "public, max-age=60"],
  [{ settings: { browserTtl: 60 } }, "max-age=600", undefined],
  [{ settings: { browserTtl: 60 } }, "no-cache", undefined],
  [
    { overrides: { browser_ttl: { mode: "override_origin", default: 9 } } },
    "no-cache",
    "max-age=9",
  ],
  [{ overrides: { browser_ttl: { mode: "bypass" } } }, "max-age=5", "no-store"],
])("the browser TTL %j turns %j into %j", (example, original, expected) => {
  const headers = new Headers({ "cache-control": original });
  expect(browserCacheControl(policyOf(example), headers)).toBe(expected);
});
