import { expect, it } from "vitest";
import { decide } from "../routing/decide.ts";
import { factsOf, pageRule, planOf } from "../routing/fixtures.ts";
import { actionSchema } from "./actions.ts";

const BYPASS = [{ id: "cache_level", value: "bypass" }] as const;
const under = (pageRules: object[], url: string, cookie = "", rules = {}) =>
  decide(planOf(rules, { pageRules }), factsOf(url, { headers: new Headers({ cookie }) }));

it.each([
  ["shop.test", "http://shop.test:8787/", true],
  ["shop.test", "https://shop.test/a", false],
  ["shop.test/a", "https://shop.test/a?b", false],
  ["Shop.test/A*", "https://shop.test/a?b", true],
  ["*.shop.test/*", "https://shop.test/", false],
  ["*shop.test/*", "https://eu.shop.test/x", true],
  ["https://shop.test/*", "http://shop.test/", false],
  ["shop.test:8443/*", "https://shop.test/", false],
  ["shop.test:443/*", "https://shop.test/", true],
  ["shop.test/admin*", "https://shop.test//%61dmin", true],
  ["bücher.test/é/*", "https://bücher.test/é/x", true],
  ["*", "https://shop.test/x", true],
])("the target %s matches %s: %s", (target, url, matches) => {
  expect(under([pageRule(target, BYPASS)], url).cache?.cache === false).toBe(matches);
});

it.each([
  ["*.shop.test/*", "https://$1.store.test/\\$1/$20", "https://eu.store.test/$1/a?b0"],
  ["http*://eu.shop.test/*", "http$1://store.test/$2", "https://store.test/a?b"],
  ["eu.shop.test*", "store.test$1", "https://store.test/a?b"],
])("%s forwards by %s to %s", (target, url, location) => {
  const rule = pageRule(target, [{ id: "forwarding_url", value: { url, status_code: 302 } }]);
  expect(under([rule], "https://eu.shop.test/a?b").answer).toEqual({ status: 302, location });
});

it("only the highest priority applies, and other rules override it", () => {
  const pageRules = [
    pageRule("*/*", [{ id: "polish", value: "off" }, ...BYPASS]),
    pageRule(
      "*/blog/*",
      [
        { id: "cache_level", value: "cache_everything" },
        { id: "edge_cache_ttl", value: 60 },
      ],
      2,
    ),
    { ...pageRule("*", BYPASS, 3), status: "disabled" },
  ];
  expect(under(pageRules, "/a")).toMatchObject({
    settings: { polish: "off" },
    cache: { cache: false },
  });
  const edge_ttl = { mode: "override_origin", default: 60 };
  expect(under(pageRules, "/blog/a")).toMatchObject({
    settings: undefined,
    cache: { cache: true, edge_ttl },
  });
  const rule = {
    expression: "true",
    action: "set_cache_settings",
    action_parameters: { cache: false },
  };
  expect(under(pageRules, "/blog/a", "", { http_request_cache_settings: [rule] }).cache).toEqual({
    cache: false,
    edge_ttl,
  });
});

it.each([
  ["", true],
  ["a=1; wp-user_7=x", false],
  ["cart.1=x", false],
  ["cart_1=x", true],
  ["wp-user=x; preview=1", true],
  ["wp-user=x; not_preview=1", false],
])("the cookies %j are cached: %s", (cookie, cache) => {
  const rule = pageRule("*", [
    { id: "cache_on_cookie", value: "preview" },
    { id: "bypass_cache_on_cookie", value: "wp-.*| cart.1 |" },
    { id: "cache_level", value: "cache_everything" },
  ]);
  expect(under([rule], "/", cookie).cache).toEqual({ cache });
});

it("gives a cache rule its key and its lifetimes", () => {
  const rule = pageRule("*", [
    {
      id: "cache_key_fields",
      value: { query_string: { include: ["v"], exclude: [] }, header: { include: ["x-plan"] } },
    },
    { id: "sort_query_string_for_cache", value: "on" },
    { id: "cache_ttl_by_status", value: { "400-499": "no-store", "404": 30 } },
  ]);
  expect(under([rule], "/").cache).toEqual({
    cache_key: {
      ignore_query_strings_order: true,
      custom_key: { query_string: { include: { list: ["v"] } }, header: { include: ["x-plan"] } },
    },
    edge_ttl: {
      mode: "respect_origin",
      status_code_ttl: [
        { status_code_range: { from: 404, to: 404 }, value: 30 },
        { status_code_range: { from: 400, to: 499 }, value: -1 },
      ],
    },
  });
});

it.each(["wp-.*, session", "wp-.* session", "(wp-.*|session)", "^wp-", "wp-[0-9]+", " | "])(
  "refuses the cookie pattern %j",
  (value) => {
    const { error } = actionSchema.safeParse({ id: "bypass_cache_on_cookie", value });
    expect(error?.message).toContain("cookie names between |");
  },
);
