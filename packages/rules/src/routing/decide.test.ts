import { seededRandom } from "@selvedge/testing";
import { describe, expect, it } from "vitest";
import { editRequestHeaders, MAX_HEADER_VALUE_LENGTH } from "../phases/headers.ts";
import { PHASES } from "../phases/index.ts";
import { arrive, decide, finish } from "./decide.ts";
import { factsOf, planOf, redirect } from "./fixtures.ts";

const PATH = "http.request.uri.path";
const TO = 'url_decode(http.request.uri.args["to"][0])';

function answerTo(url: string, expression: string, more = {}) {
  const plan = planOf({ http_request_dynamic_redirect: [redirect("true", { expression }, more)] });
  const answer = arrive(plan, factsOf(url)).answer;
  return answer?.location ?? answer?.status;
}

const rewrite = (uri: object, expression = "true") => ({
  expression,
  action: "rewrite",
  action_parameters: { uri },
});
const headers = (headers: object, expression = "true") => ({
  expression,
  action: "rewrite",
  action_parameters: { headers },
});

it("every phase's templates compile", () => {
  for (const { name, templates } of PHASES.filter(({ kind }) => !kind)) {
    expect(() => planOf({ [name]: templates })).not.toThrow();
  }
});

describe("a redirect", () => {
  it.each([
    ["/Old/a/b", `wildcard_replace(${PATH}, "/old/*/*", "/new/\${2}/\${1}")`, "/new/b/a"],
    ["/Old/a", `wildcard_replace(${PATH}, "/old/*", "/new/\${1}", "s")`, "/Old/a"],
    ["/café/x", `wildcard_replace(${PATH}, "/café/*", "/bar/\${1}$$")`, "/bar/x$"],
    ["/k/k", `regex_replace(${PATH}, "/k(z)?", "/m\${1}")`, "/m/k"],
    [
      "/a?b",
      'concat("https://shop.", http.host, http.request.uri)',
      "https://shop.example.com/a?b",
    ],
    ["/a", `concat(regex_replace(http.host, "com$", "org"), ${PATH})`, "https://example.org/a"],
    [
      "http://www.example.com:81/a?b",
      'wildcard_replace(http.request.full_uri, "*://www.*", "${1}://${2}")',
      "http://example.com:81/a?b",
    ],
    ["/?to=eu", `concat("https://", ${TO}, ".example.org/")`, "https://eu.example.org/"],
    ["/?to=https://example.com/in", TO, "https://example.com/in"],
    ["/?to=/a%0d%0aSet-Cookie:+a", TO, "/a%0D%0ASet-Cookie:%20a"],
    ["/?to=/%5Cother.test", TO, "/%5Cother.test"],
    ["/?to=/%09/other.test", TO, "/%09/other.test"],
    ["/", TO, undefined],
  ])("of %s by %s goes to %s", (url, expression, location) => {
    expect(answerTo(url, expression)).toBe(location);
  });

  it.each([
    ["/old.other.test", `wildcard_replace(${PATH}, "/old*", "https://example.org\${1}")`],
    ["/old@other.test", `concat("https://", http.host, regex_replace(${PATH}, "^/old", ""))`],
    ["/en//other.test", `regex_replace(raw.${PATH}, "^/en/(.*)", "/\${1}")`],
    ["/old../admin", `wildcard_replace(${PATH}, "/old*", "https://example.org/files/\${1}")`],
    ["/?to=other.test/", `concat("https://", ${TO}, ".example.org/")`],
    ["/?to=other", `concat("https://", ${TO}, "example.org/")`],
    ["/?to=https://other.test", TO],
    ["/?to=javascript://example.com/", TO],
  ])("of %s by %s would break out, and is refused", (url, expression) => {
    expect(answerTo(url, expression)).toBe(400);
  });

  it("never leaves the owner's sites, whatever the visitor's text", () => {
    const random = seededRandom(3);
    const pieces = [
      "/",
      "\\",
      ".",
      "@",
      ":",
      "#",
      "?",
      "\t",
      "\n",
      "%2f",
      "other.test",
      "https:",
      "。",
      "8",
    ];
    const leads = ["", "/", "//", "https://", "https://example.org", "https://example.org/"];
    const rules = leads.flatMap((lead) =>
      ["", ".example.org"].map((end) => `concat("${lead}", ${TO}, "${end}")`),
    );
    const plans = rules.map((expression) =>
      planOf({ http_request_dynamic_redirect: [redirect("true", { expression })] }),
    );
    let followed = 0;
    for (let round = 0; round < 1500; round++) {
      const text = Array.from(
        { length: 1 + (round % 5) },
        () => pieces[Math.floor(random() * pieces.length)],
      ).join("");
      for (const plan of plans) {
        const location = arrive(plan, factsOf(`/?to=${encodeURIComponent(text)}`)).answer?.location;
        if (!location) continue;
        followed++;
        expect(location).toMatch(/^[!-~]+$/);
        expect(new URL(location, "https://example.com").hostname, location).toMatch(
          /(^|\.)example\.(com|org)$/,
        );
      }
    }
    expect(followed).toBeGreaterThan(3000);
  });

  it("is passed over if nested replacements grow its target without end", () => {
    let expression = PATH;
    for (let depth = 0; depth < 20; depth++) {
      expression = `wildcard_replace(${expression}, "*", "${"$1".repeat(8)}")`;
    }
    expect(answerTo("/a", expression)).toBeUndefined();
  });

  it("puts the request's query in place of the target's, before any fragment", () => {
    const keep = { preserve_query_string: true };
    expect(answerTo("/?a=$&", '"/x?b#c"', keep)).toBe("/x?a=$&#c");
    expect(answerTo("/", '"/x?b#c"', keep)).toBe("/x?b#c");
  });

  it("to HTTPS comes first, and keeps the method and the target as sent", () => {
    const plan = planOf(
      { http_request_dynamic_redirect: [redirect("true", { value: "/x" })] },
      { alwaysUseHttps: true },
    );
    const answer = (url: string, method = "GET") => arrive(plan, factsOf(url, { method })).answer;
    expect(answer("http://example.com//a?%7e")).toEqual({
      status: 301,
      location: "https://example.com//a?%7e",
    });
    expect(answer("http://example.com/", "POST")?.status).toBe(307);
    expect(answer("https://example.com/")?.location).toBe("/x");
  });
});

describe("a rewrite", () => {
  const rewritten = (url: string, ...rules: object[]) => {
    const { answer, facts } = arrive(planOf({ http_request_transform: rules }), factsOf(url));
    return answer?.status ?? facts.request.url.href.replace("https://example.com", "");
  };
  const underPublic = rewrite({
    path: { expression: `concat("/public/", ${TO})` },
    query: { value: "" },
  });

  it.each([
    ["a%3Fb%23c", "/public/a%3Fb%23c"],
    ["a%5Cb%0Ac", "/public/a%5Cb%0Ac"],
    ["a..b", "/public/a..b"],
    ["../admin", 400],
    ["%252e%252E/admin", 400],
    ["..%5Cadmin", 400],
    ["..%252fadmin", 400],
    ["..;/admin", 400],
  ])("of %s gives %s", (text, expected) => {
    expect(rewritten(`/?to=${text}`, underPublic)).toBe(expected);
  });

  it("reads the URL as asked for, and the last to set a part wins", () => {
    const rules = [
      rewrite({
        path: { value: "/b" },
        query: { expression: 'remove_query_args(http.request.uri.query, "ref")' },
      }),
      rewrite({ path: { value: "/never" } }, `${PATH} eq "/b"`),
      rewrite({ path: { expression: `concat(${PATH}, "/c")` } }),
    ];
    expect(rewritten("/a?ref=1&x=2", ...rules)).toBe("/a/c?x=2");
  });

  it("is what later phases see, except in the raw fields", () => {
    const expression = `concat(${PATH}, " from ", raw.${PATH})`;
    const plan = planOf({
      http_request_transform: [rewrite({ path: { value: "/b" } })],
      http_request_late_transform: [headers({ x: { operation: "set", expression } })],
    });
    expect(decide(plan, arrive(plan, factsOf("/a")).facts).requestHeaders?.[0]?.value).toBe(
      "/b from /a",
    );
  });
});

describe("a header rule", () => {
  const sent = (url: string) => {
    const plan = planOf({
      http_request_late_transform: [headers({ "X-User": { operation: "set", expression: TO } })],
    });
    const result = new Headers({ "x-user": "from the visitor", x_user: "the same to CGI" });
    editRequestHeaders(result, decide(plan, factsOf(url)).requestHeaders ?? []);
    return [...result];
  };

  it("keeps its value to one line", () => {
    expect(sent("/?to=a%0d%0aX-Admin:+1%00é")).toEqual([["x-user", "a%0D%0AX-Admin: 1%00%C3%A9"]]);
  });

  it.each(["/", "/?to=", `/?to=${"a".repeat(MAX_HEADER_VALUE_LENGTH + 1)}`])(
    "removes the visitor's header when it has no value to set (%#)",
    (url) => expect(sent(url)).toEqual([]),
  );

  it("is seen by cache rules", () => {
    const plan = planOf({
      http_request_late_transform: [headers({ cookie: { operation: "remove" } })],
      http_request_cache_settings: [
        {
          expression: 'http.cookie eq ""',
          action: "set_cache_settings",
          action_parameters: { cache: true },
        },
      ],
    });
    expect(decide(plan, factsOf("/", { headers: new Headers({ cookie: "a=1" }) })).cache).toEqual({
      cache: true,
    });
  });

  it("sees the status that an error page sets", () => {
    const plan = planOf({
      http_custom_errors: [
        {
          expression: "http.response.code gt 0",
          action: "serve_error",
          action_parameters: { content: "::CLIENT_IP::", status_code: 503 },
        },
      ],
      http_response_headers_transform: [
        headers({ "retry-after": { operation: "set", value: "5" } }, "http.response.code eq 503"),
      ],
    });
    const after = (status: number) =>
      finish(plan, factsOf("/"), { status, headers: new Headers() }, true);
    expect(after(502)).toMatchObject({
      error: { status: 503, page: { body: "192.0.2.7" } },
      edits: [{ value: "5" }],
    });
    expect(after(304)).toEqual({ edits: [], matched: [] });
  });
});

it.each([
  [
    "http_request_late_transform",
    headers({ Host: { operation: "set", value: "a" } }),
    "host_header",
  ],
  [
    "http_request_late_transform",
    headers({ Range: { operation: "remove" } }),
    "managed by the proxy",
  ],
  [
    "http_request_late_transform",
    headers({ Cookie: { operation: "set", value: "a" } }),
    "only be removed",
  ],
  [
    "http_request_late_transform",
    headers({ "a\r\nb": { operation: "remove" } }),
    "not a header's name",
  ],
  [
    "http_request_late_transform",
    headers({ a: { operation: "set", value: "a\nb: c" } }),
    "one line",
  ],
  [
    "http_request_late_transform",
    headers({ a: { operation: "set" } }),
    "either value or expression",
  ],
  [
    "http_request_late_transform",
    headers({ a: { operation: "set", expression: "ip.src" } }),
    "expected String",
  ],
  [
    "http_response_headers_transform",
    headers({ "Content-Length": { operation: "remove" } }),
    "managed",
  ],
  ["http_request_transform", rewrite({ path: { value: "/a?b" } }), "a query goes in"],
  [
    "http_request_transform",
    rewrite({ path: { value: "/a" } }, "http.response.code eq 1"),
    "response phases",
  ],
  [
    "http_request_transform",
    rewrite({ path: { expression: `regex_replace(${PATH}, "(a)", "\${2}")` } }),
    "refers to nothing",
  ],
  [
    "http_request_transform",
    rewrite({ path: { expression: `regex_replace(${PATH}, http.host, "")` } }),
    "must be a literal",
  ],
  ["http_request_dynamic_redirect", redirect("true", { value: "not a URL" }), "Expected a URL"],
  ["http_request_dynamic_redirect", redirect("true", { value: "/a\nb" }), "Expected a URL"],
  [
    "http_request_origin",
    { expression: "true", action: "route", action_parameters: { origin: { port: 81 } } },
    "port override",
  ],
  [
    "http_config_settings",
    { expression: "true", action: "set_config", action_parameters: { ssl: "full" } },
    "the setting ssl",
  ],
  [
    "http_custom_errors",
    {
      expression: "http.response.code eq 1",
      action: "serve_maintenance",
      action_parameters: { content: "" },
    },
    "before any response",
  ],
])("%s refuses %j", (phase, rule, message) => {
  expect(() => planOf({ [phase]: [rule] })).toThrow(message);
});
