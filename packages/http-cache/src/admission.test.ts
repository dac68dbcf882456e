import { describe, expect, it } from "vitest";
import { admit, MAX_BODY_BYTES, MAX_HEAD_LENGTH } from "./admission.ts";
import { admissionOf, type Case, httpDate, policyOf, START, storedOf } from "./fixtures.ts";

const control = (value: string, more = {}) => ({ "cache-control": value, ...more });
const MINUTE = control("max-age=60");
const HTML = { "content-type": "text/html; charset=utf-8" };
const GUESSING = { settings: { heuristicFreshness: true } };
const SIGNED_IN = { cookie: "session=1" };
const FORCED = { edge_ttl: { mode: "override_origin", default: 500 } } as const;
const YEAR_OLD = { "last-modified": httpDate(-31_536_000) };

describe("TTL", () => {
  it.each<[string, Case, number]>([
    ["max-age", { response: control("Public, MAX-AGE=60") }, 60],
    ["s-maxage over max-age", { response: control("max-age=60, s-maxage=5") }, 5],
    ["a quoted decoy", { response: control('x="max-age=9, y", max-age=3') }, 3],
    ["an overflow", { response: control("max-age=99999999999") }, 2 ** 31],
    ["Expires less Date", { response: { expires: httpDate(90), date: httpDate(30) } }, 60],
    [
      "CDN-Cache-Control",
      { response: control("no-store", { "cdn-cache-control": "max-age=7" }) },
      7,
    ],
    [
      "the most specific targeted field",
      { response: { "cloudflare-cdn-cache-control": "max-age=8", "cdn-cache-control": "private" } },
      8,
    ],
    [
      "a faulty targeted field",
      { response: { ...MINUTE, "cdn-cache-control": 'max-age="9"' } },
      60,
    ],
    ["no-cache with an ETag", { response: control("max-age=60, no-cache", { etag: '"a"' }) }, 0],
    ["must-understand", { response: control("no-store, must-understand, max-age=60") }, 60],
    ["a static file", { path: "/app.CSS" }, 7200],
    ["a missing static file", { path: "/gone.png", status: 404, response: HTML }, 180],
    ["Last-Modified", { ...GUESSING, response: { "last-modified": httpDate(-1000) } }, 100],
    ["an old Last-Modified", { ...GUESSING, response: YEAR_OLD }, 7200],
    [
      "credentials, if public",
      { request: { authorization: "a" }, response: control("public, max-age=9") },
      9,
    ],
    ["a rule that caches pages", { response: HTML, overrides: { cache: true } }, 7200],
    [
      "a rule's default, where the origin gives none",
      {
        response: HTML,
        overrides: { cache: true, edge_ttl: { mode: "respect_origin", default: 60 } },
      },
      60,
    ],
    ["a rule over no-store", { response: control("no-store"), overrides: FORCED }, 500],
    [
      "a rule for one status",
      {
        status: 302,
        overrides: {
          edge_ttl: {
            mode: "respect_origin",
            status_code_ttl: [{ status_code_range: { from: 300, to: 399 }, value: 11 }],
          },
        },
      },
      11,
    ],
  ])("comes from %s", (_, example, ttl) => {
    expect(storedOf(example).ttl).toBe(ttl);
  });

  it("is shortened by Age, by an old Date and by the time in transit", () => {
    expect(storedOf({ response: { ...MINUTE, age: "20, 0" } }).expiresAt).toBe(START + 40_000);
    expect(storedOf({ response: { ...MINUTE, date: httpDate(-15) } }).expiresAt).toBe(
      START + 45_000,
    );
    const { stored } = admit(policyOf({}, 10), {
      request: { url: new URL("https://example.com/"), headers: new Headers() },
      response: { status: 200, statusText: "", headers: new Headers(MINUTE) },
      requestedAt: START,
    });
    expect(stored?.expiresAt).toBe(START + 60_000);
  });

  it("counts from now when the cache chose it", () => {
    expect(storedOf({ path: "/a.js", response: { age: "9000" } }).expiresAt).toBe(
      START + 7_200_000,
    );
  });
});

describe("refusals", () => {
  it.each<[string, Case]>([
    ["no freshness information", {}],
    ["no freshness information", { response: { ...HTML, ...YEAR_OLD } }],
    ["no freshness information", { path: "/v1.css/profile" }],
    ["no freshness information", { path: "/a.css?v=1", settings: { cacheLevel: "basic" } }],
    [
      "no freshness information",
      { path: "/a.css", overrides: { edge_ttl: { mode: "bypass_by_default" } } },
    ],
    ["no freshness information", { status: 503, overrides: FORCED }],
    ["no-store", { response: control("max-age=60, No-Store") }],
    ["no-store", { request: SIGNED_IN, response: control("no-store"), overrides: FORCED }],
    ["private", { response: control('private="a", max-age=60, private') }],
    ["private", { response: control("private"), overrides: FORCED }],
    ["Set-Cookie", { response: { ...MINUTE, "set-cookie": "a=b" } }],
    ["Set-Cookie", { path: "/a.css", response: { "set-cookie": "a=b" } }],
    ["Authorization", { request: { authorization: "a" }, response: MINUTE }],
    ["Authorization", { request: { authorization: "a" }, overrides: FORCED }],
    ["Cookie", { path: "/invoice.pdf", request: SIGNED_IN }],
    ["Cookie", { path: "/avatar.png", request: SIGNED_IN }],
    ["Cookie", { ...GUESSING, request: SIGNED_IN, response: YEAR_OLD }],
    ["Cookie", { request: SIGNED_IN, response: HTML, overrides: { cache: true } }],
    ["credentials", { ...GUESSING, request: { "x-api-key": "a" }, response: YEAR_OLD }],
    ["credentials", { path: "/report.csv", request: { "x-any-name": "a" } }],
    ["credentials", { request: { "x-api-key": "a" }, response: control("no-cache", YEAR_OLD) }],
    ["no freshness information", { response: YEAR_OLD }],
    ["Cookie", { request: SIGNED_IN, response: control("no-cache", { ...HTML, etag: '"a"' }) }],
    ["content type", { path: "/account/x.css", response: HTML }],
    ["content type", { path: "/me/x.png", response: { "content-type": "application/ld+json" } }],
    ["Vary: *", { response: { ...MINUTE, vary: "accept, *" } }],
    ["Vary: *", { response: { ...MINUTE, vary: "accept cookie" } }],
    ["zero TTL", { response: control("max-age=-1") }],
    ["zero TTL", { response: { expires: "0" } }],
    ["zero TTL", { path: "/a.css", response: { pragma: "no-cache" } }],
    ["zero TTL", { response: { ...MINUTE, age: "60" } }],
    ["response status", { path: "/a.css", status: 302 }],
    ["response status", { path: "/a.css", status: 501 }],
    [
      "no-store",
      { request: control("no-store"), response: MINUTE, settings: { respectClient: true } },
    ],
    ["response status", { status: 206, response: MINUTE }],
    ["response status", { status: 599, response: control("max-age=60, must-understand") }],
    ["event stream", { response: { ...MINUTE, "content-type": "text/event-stream" } }],
  ])("gives %j for %j", (reason, example) => {
    expect(admissionOf(example).refusal).toBe(reason);
  });

  it("takes a body and headers up to their limits", () => {
    const withHeader = (name: string, value: string) =>
      admissionOf({ response: { ...MINUTE, [name]: value } }).refusal;
    expect(withHeader("content-length", `${MAX_BODY_BYTES}`)).toBeUndefined();
    expect(withHeader("content-length", `${MAX_BODY_BYTES + 1}`)).toBe("too large");
    const rest = JSON.stringify(storedOf({ response: { ...MINUTE, link: "" } })).length;
    expect(withHeader("link", "x".repeat(MAX_HEAD_LENGTH - rest))).toBeUndefined();
    expect(withHeader("link", "x".repeat(MAX_HEAD_LENGTH - rest + 1))).toBe("too large");
  });
});

describe("what is stored", () => {
  it.each<Case>([
    { response: control('max-age=60, private="Set-Cookie"', { "set-cookie": "a=b" }) },
    { response: control('max-age=60, no-cache="x, set-cookie"', { "set-cookie": "a=b" }) },
    { response: { "set-cookie": "a=b" }, overrides: FORCED },
  ])("never has a cookie: %j", (example) => {
    expect(JSON.stringify(storedOf(example))).not.toContain("a=b");
  });

  it("has its tags in lower case", () => {
    expect(storedOf({ response: { ...MINUTE, "cache-tag": "Blog, post-1" } }).tags).toEqual([
      "blog",
      "post-1",
    ]);
  });

  it("is not shared with waiting requests if each use must be checked", () => {
    const checked = admissionOf({ response: control("no-cache", { etag: '"a"' }) });
    expect(checked).toMatchObject({ shareable: false });
    expect(admissionOf({ response: MINUTE })).toMatchObject({ shareable: true });
  });
});
