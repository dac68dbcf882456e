import { expect, it } from "vitest";
import { pageRule, planOf, redirect } from "./fixtures.ts";
import { newLoop } from "./loops.ts";

const PATH = "http.request.uri.path";
const onHost = (host: string, to: string) =>
  redirect(`http.host eq "${host}"`, { expression: `concat("${to}", ${PATH})` });
const moved = (from: string, value: string) => redirect(`${PATH} eq "${from}"`, { value });
const plan = (rules: object[], rest = {}) => planOf({ http_request_dynamic_redirect: rules }, rest);
const loopIn = (rules: object[], hosts: string[] = [], rest = {}) =>
  newLoop(() => plan([]), plan(rules, rest), { hosts, origins: [] });

it.each<[string, object[], string[]?, object?]>([
  ["a page to itself", [moved("/a", "/a#top")]],
  ["three pages in a ring", [moved("/a", "/b"), moved("/b", "/c"), moved("/c", "/a")]],
  ["everything to one page", [redirect("not ip.src in {10.0.0.0/8}", { value: "/closed" })]],
  [
    "two hosts to each other",
    [onHost("a.test", "https://www.a.test"), onHost("www.a.test", "https://a.test")],
  ],
  [
    "everything to one of the site's hosts",
    [redirect("true", { value: "https://a.test/" })],
    ["a.test"],
  ],
  [
    "a path that grows",
    [redirect(`${PATH} matches "^/docs/"`, { expression: `concat("/docs/v2", ${PATH})` })],
  ],
  [
    "a host that grows",
    [redirect("true", { expression: 'concat("https://www.", http.host)' })],
    ["*.a.test"],
  ],
  [
    "HTTPS back to HTTP",
    [
      onHost("a.test", "http://b.test"),
      redirect('ssl and http.host eq "b.test"', { value: "http://b.test/" }),
    ],
    [],
    { alwaysUseHttps: true },
  ],
  [
    "a Page Rule that takes in its own target",
    [],
    [],
    {
      pageRules: [
        pageRule("*a.test/*", [{ id: "forwarding_url", value: { url: "https://www.a.test/$2" } }]),
      ],
    },
  ],
])("finds %s", (_, rules, hosts, rest) => {
  expect(loopIn(rules, hosts, rest)).toContain("would redirect in a loop");
});

it.each<[string, object[], string[]?]>([
  ["a chain", [moved("/a", "/b"), moved("/b", "/c")]],
  ["everything to another site", [redirect("true", { value: "https://other.test/" })], ["a.test"]],
  ["the same path on another site", [moved("/a", "https://other.test/a")]],
  [
    "a site that is only a referrer",
    [redirect('not http.referer contains "other.test"', { value: "https://other.test/" })],
  ],
  [
    "a path that shrinks",
    [redirect(`starts_with(${PATH}, "/a/")`, { expression: `substring(${PATH}, 2)` })],
  ],
  ["an exempted target", [redirect(`${PATH} ne "/closed"`, { value: "/closed" })]],
  ["a disabled rule", [{ ...moved("/a", "/a"), enabled: false }]],
])("lets through %s", (_, rules, hosts) => {
  expect(loopIn(rules, hosts)).toBeUndefined();
});

it("names the rules and the way, unless the loop was there before", () => {
  const ring = [
    { ...moved("/a", "/b"), description: "There" },
    { ...moved("/b", "/a"), description: "Back" },
  ];
  expect(loopIn(ring, ["a.test"])).toBe(
    '"Back" and "There" would redirect in a loop: http://a.test/b → http://a.test/a → http://a.test/b → …',
  );
  const site = { hosts: [], origins: [] };
  expect(newLoop(() => plan(ring), plan([...ring, moved("/c", "/d")]), site)).toBeUndefined();
});
