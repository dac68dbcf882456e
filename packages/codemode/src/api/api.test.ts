import { describe, expect, test } from "vitest";
import { Gate } from "../gate.ts";
import { Ledger } from "../ledger.ts";
import {
  DEFAULT_LIMITS,
  MAX_BODY_BYTES,
  MAX_FORM_DEPTH,
  MAX_REDIRECTS,
  MAX_URL_LENGTH,
} from "../limits.ts";
import type { ApiOptions, Caller } from "../options.ts";
import { Api } from "./api.ts";

const SECRET = "s3cret/value+1";
const spec = {
  openapi: "3.0.0",
  servers: [{ url: "https://shop.invalid/{version}", variables: { version: { default: "v1" } } }],
  paths: {
    "/orders": {
      get: {
        parameters: [
          { name: "csv", in: "query", explode: false },
          { name: "pipes", in: "query", style: "pipeDelimited" },
          { name: "pageable", in: "query", schema: { type: "object" } },
          { name: "tabs", in: "query", style: "tabDelimited" },
          { name: "expand", in: "query", style: "deepObject" },
        ],
      },
      post: { requestBody: { content: { "application/x-www-form-urlencoded": {} } } },
    },
    "/files/{name}": { post: {} },
    "/files#tags": { get: {} },
    "/match": { post: { requestBody: { content: { "application/json": {}, "image/*": {} } } } },
    "/script": {
      post: {
        requestBody: {
          content: {
            "text/javascript": {},
            "multipart/form-data": { encoding: { tags: { explode: false } } },
          },
        },
      },
    },
    "/value": { post: { requestBody: { content: { "multipart/form-data": {} } } } },
  },
};

type Answer = (request: Request, count: number) => Response;

/** An API whose transport is a function, so that nothing here touches a network. */
function shop(
  answer: Answer = () => Response.json({}),
  options: Partial<ApiOptions> = {},
  caller: Caller = {},
) {
  const sent: Request[] = [];
  const fetch = async (request: Request) => answer(request, sent.push(request));
  const api = new Api("shop", {
    spec,
    fetch,
    credential: { type: "bearer", token: SECRET },
    ...options,
  });
  const ledger = new Ledger(DEFAULT_LIMITS);
  const gate = new Gate(caller, ledger);
  return { sent, ledger, request: (input: unknown) => api.request(input, gate) };
}

async function sentFor(input: object, options?: Partial<ApiOptions>): Promise<Request> {
  const { request, sent } = shop(undefined, options);
  await request({ path: "/orders", ...input });
  return sent[0] as Request;
}

describe("requests", () => {
  test.each([
    [{ a: [1, 2], b: null, c: undefined, d: false }, "a=1&a=2&d=false"],
    [{ csv: [1, 2], pipes: [1, 2], expand: ["x"] }, "csv=1,2&pipes=1|2&expand[0]=x"],
    [{ pageable: { page: 1, sort: ["a", "b"] } }, "page=1&sort=a&sort=b"],
    [{ tabs: [1, 2] }, "tabs=1\t2"],
    [{ made: { gte: 1 }, items: [{ id: 1 }] }, "made[gte]=1&items[0][id]=1"],
    [{ since: new Date(0) }, "since=1970-01-01T00:00:00.000Z"],
  ])("query %j", async (query, expected) => {
    expect(decodeURIComponent((await sentFor({ query })).url)).toBe(
      `https://shop.invalid/v1/orders?${expected}`,
    );
  });

  test("a value in a query stays one value", async () => {
    const { url } = await sentFor({ path: "/orders?a=1", query: { q: "x&y=#" } });
    expect([...new URL(url).searchParams]).toEqual([
      ["a", "1"],
      ["q", "x&y=#"],
    ]);
  });

  test.each([
    [{ body: { a: { b: 1 } } }, "application/x-www-form-urlencoded", "a%5Bb%5D=1"],
    [{ method: "put", body: { a: 1 } }, "application/json", '{"a":1}'],
    [{ method: "PUT", body: '{"a":1}' }, "application/json", '{"a":1}'],
    [{ body: "hi", contentType: "application/json" }, "application/json", '"hi"'],
    [{ body: "hi", contentType: "application/json", rawBody: true }, "application/json", "hi"],
    [{ body: "a,b", headers: { "Content-Type": "text/csv" } }, "text/csv", "a,b"],
    [{ body: [1, 2], contentType: "application/x-ndjson" }, "application/x-ndjson", "1\n2\n"],
    [{ method: "PUT", body: new Uint8Array([104, 105]) }, "application/octet-stream", "hi"],
    [{ path: "/match", body: new Uint8Array([104, 105]) }, "application/octet-stream", "hi"],
    [{ path: "/match", body: '{"a":1}' }, "application/json", '{"a":1}'],
    [{ path: "/script", body: "run()" }, "text/javascript", "run()"],
    [{ path: "/value", body: "hi" }, "text/plain; charset=utf-8", "hi"],
    [{ method: "PUT", body: { id: 2n ** 63n } }, "application/json", '{"id":9223372036854775808}'],
  ])("body %o", async (input, type, text) => {
    const sent = await sentFor({ method: "POST", ...input });
    expect([sent.headers.get("content-type"), await sent.text()]).toEqual([type, text]);
  });

  test("fields go as multipart where the operation also takes plain text", async () => {
    const sent = await sentFor({
      method: "POST",
      path: "/script",
      body: { tags: [1, 2], n: [3, 4] },
    });
    expect([...(await sent.formData())].join(" ")).toBe("tags,1,2 n,3 n,4");
  });

  test.each([
    [{ type: "bearer", token: "t" }, "authorization", "Bearer t"],
    [{ type: "basic", username: "é", password: "p" }, "authorization", "Basic w6k6cA=="],
    [{ type: "header", name: "X-Key", value: "k" }, "x-key", "k"],
  ] as const)(
    "credential %j is added, and the script's refused",
    async (credential, name, value) => {
      expect((await sentFor({}, { credential })).headers.get(name)).toBe(value);
      const own = sentFor({ headers: { [name]: "mine" } }, { credential });
      await expect(own).rejects.toThrow("the host adds the credential");
    },
  );

  test.each([
    [{ path: "/orders/{id}" }, "placeholder {id}"],
    [{ path: "/orders", data: {} }, 'Unrecognized key: "data"'],
    [{ path: "/orders", params: { page: 1 } }, "Query parameters go in query"],
    [{ path: "/orders", body: {} }, "has no body"],
    [{ path: "/orders", headers: { Host: "other.invalid" } }, "cannot set the header Host"],
    [{ method: "DELETE", path: "/files/a#b" }, "encodeURIComponent"],
    [{ method: "PUT", path: "/orders", body: { file: new Uint8Array(1) } }, '"file" holds bytes'],
    [{ method: "POST", path: "/orders", body: { file: new Uint8Array(1) } }, '"file" holds bytes'],
    ["/orders", "request takes {method, path"],
  ])("%j is explained", async (input, message) => {
    await expect(shop().request(input)).rejects.toThrow(message);
  });

  test("sizes, depth and count are limited", async () => {
    const put = (size: number) => sentFor({ method: "PUT", body: new Uint8Array(size) });
    await put(MAX_BODY_BYTES);
    await expect(put(MAX_BODY_BYTES + 1)).rejects.toThrow("the limit is");

    const room = MAX_URL_LENGTH - "https://shop.invalid/v1/orders?q=".length;
    await sentFor({ query: { q: "x".repeat(room) } });
    await expect(sentFor({ query: { q: "x".repeat(room + 1) } })).rejects.toThrow("The URL has");

    const nested = (depth: number) => ({
      query: JSON.parse(`${'{"a":'.repeat(depth + 1)}1${"}".repeat(depth + 1)}`),
    });
    await sentFor(nested(MAX_FORM_DEPTH));
    await expect(sentFor(nested(MAX_FORM_DEPTH + 1))).rejects.toThrow("nests deeper");

    const { request } = shop();
    for (let n = 0; n < DEFAULT_LIMITS.maxRequests; n++) await request({ path: "/orders" });
    await expect(request({ path: "/orders" })).rejects.toThrow("budget of 200");
  });
});

describe("the base URL", () => {
  test.each([
    "/../admin",
    "/orders/%2e%2e/%2E%2E/admin",
    "/orders/..%2f..%2fadmin",
    "/orders/%252e%252e/x",
    "/..;/admin",
    "..\\admin",
    "//other.invalid/v1/orders",
    "https://shop.invalid/v10/orders",
    "http://shop.invalid/v1/orders",
    "https://user@shop.invalid/v1/orders",
  ])("cannot be left by %s", async (path) => {
    const { request, sent } = shop();
    await expect(request({ path })).rejects.toThrow("leaves the API's base URL");
    expect(sent).toEqual([]);
  });

  test.each([
    ["orders", "/orders"],
    ["https://shop.invalid/v1/orders", "/orders"],
    ["/v1/orders", "/orders"],
    ["/v1/unlisted", "/v1/unlisted"],
    ["/files#tags", "/files"],
  ])("holds %s as %s", async (path, sent) => {
    expect((await sentFor({ path })).url).toBe(`https://shop.invalid/v1${sent}`);
  });

  const redirect = (status: number, location: string) =>
    new Response(null, { status, headers: { location } });

  test.each(["https://other.invalid/v1/", "/admin"])(
    "is not left for a redirect to %s",
    async (to) => {
      const { request, sent } = shop(() => redirect(302, to));
      await expect(request({ path: "/orders" })).rejects.toThrow("outside the API's base URL");
      expect(sent).toHaveLength(1);
    },
  );

  test.each([
    [303, "GET"],
    [307, "POST"],
  ])("a %i inside it is followed by %s", async (status, method) => {
    const { request, sent } = shop((_, n) =>
      n === 1 ? redirect(status, "/v1/next") : Response.json(1),
    );
    await request({ method: "POST", path: "/orders", body: {} });
    expect([sent[1]?.method, sent[1]?.url]).toEqual([method, "https://shop.invalid/v1/next"]);
  });

  test("redirects are limited", async () => {
    const after = (hops: number) =>
      shop((_, n) => (n <= hops ? redirect(302, "/v1/a") : Response.json(1))).request({
        path: "/a",
      });
    await after(MAX_REDIRECTS);
    await expect(after(MAX_REDIRECTS + 1)).rejects.toThrow("redirects");
  });

  test("a query is not carried by a redirect to where it might write", async () => {
    const { request } = shop(() => redirect(307, "/v1/orders"), { readOnly: true });
    await expect(
      request({ method: "POST", path: "/graphql", body: { query: "{a}" } }),
    ).rejects.toThrow("directly");
  });
});

describe("an operation's own server", () => {
  const published = "https://shop.invalid/v1";
  async function urlFor(url: string, options: Partial<ApiOptions>) {
    const paths = { "/orders": { servers: [{ url }], get: {} } };
    const own = { openapi: "3.0.0", servers: [{ url: published }], paths };
    return (await sentFor({ query: { a: 1 } }, { spec: own, ...options })).url;
  }

  test.each([
    [published, {}, published],
    ["/v1/beta", {}, `${published}/beta`],
    [`${published}/beta`, { baseUrl: "https://mock.invalid/a" }, "https://mock.invalid/a/beta"],
    [
      "https://files.invalid/",
      { otherServers: ["https://files.invalid"] },
      "https://files.invalid",
    ],
    ["https://files.invalid/", { baseUrl: "https://mock.invalid" }, "https://mock.invalid"],
  ])("%s, with %j, is reached at %s", async (url, options, expected) => {
    expect(await urlFor(url, options)).toBe(`${expected}/orders?a=1`);
  });

  test.each(["https://files.invalid/", "https://shop.invalid/v2"])(
    "%s gets no credential on the document's word alone",
    async (url) => {
      await expect(urlFor(url, {})).rejects.toThrow(/served at .* other_servers/);
    },
  );
});

describe("replies", () => {
  const resultOf = (response: Response) => shop(() => response).request({ path: "/orders" });
  const typed = (body: BodyInit, type: string) =>
    new Response(body, { headers: { "content-type": type } });

  test.each([
    [new Response(null, { status: 204 }), null],
    [typed("[1]", "application/problem+json"), [1]],
    [
      typed("[9007199254740991, -9007199254740993, 1e21]", "application/json"),
      [2 ** 53 - 1, "-9007199254740993", 1e21],
    ],
    [typed("{oops", "application/json"), "{oops"],
    [typed(new Uint8Array([0xe9]), "text/plain; charset=latin1"), "é"],
    [typed(new Uint8Array([0xff]), "image/png"), new Uint8Array([0xff])],
  ])("are parsed by their type (%#)", async (response, expected) => {
    expect((await resultOf(response)).result).toEqual(expected);
  });

  test("lose Cloudflare's envelope but keep its fields", async () => {
    const envelope = { success: true, errors: [], result: [1], result_info: { page: 1 } };
    expect(await resultOf(Response.json(envelope))).toMatchObject({ ...envelope, status: 200 });
  });

  test.each([
    [
      typed("<style>a{}</style><title> Bad gateway </title>", "text/html"),
      'an HTML page, "Bad gateway"',
    ],
    [Response.json({ success: false, errors: [{ code: 1 }], result: null }), '[{"code":1}]'],
    [Response.json({ success: false, result: 7 }), '{"success":false,"result":7}'],
  ])("that fail are quoted by their cause (%#)", async ({ body, headers }, quoted) => {
    await expect(resultOf(new Response(body, { headers, status: 502 }))).rejects.toMatchObject({
      message: `GET /orders failed with 502: ${quoted}`,
    });
  });

  test("never hold the credential", async () => {
    const headers = {
      link: `</next?key=${encodeURIComponent(SECRET)}>`,
      "set-cookie": "session=1",
      "x-frame-options": "deny",
    };
    const reply = await resultOf(Response.json({ echo: SECRET }, { headers }));
    expect(reply.result).toEqual({ echo: "[redacted]" });
    expect(reply.headers).toEqual({
      "content-type": "application/json",
      link: "</next?key=[redacted]>",
    });
    await expect(resultOf(typed(SECRET, "image/png"))).rejects.toThrow(
      "holds the API's credential",
    );
  });

  test("are limited, each and in all", async () => {
    const sized = (size: number) => shop(() => typed(new Uint8Array(size), "image/png")).request;
    await expect(sized(MAX_BODY_BYTES + 1)({ path: "/a" })).rejects.toThrow("the response is over");
    const request = sized(MAX_BODY_BYTES);
    for (let n = 0; n < 4; n++) await request({ path: "/a" });
    await expect(request({ path: "/a" })).rejects.toThrow("the bodies of this call");
  });

  test.each([
    [{ method: "GET" }, "0", 3],
    [{ method: "PUT" }, new Date(0).toUTCString(), 3],
    [{ method: "POST", headers: { "Idempotency-Key": "1" } }, "0", 3],
    [{ method: "POST" }, "0", 1],
    [{ method: "PATCH" }, "0", 1],
    [{ method: "GET" }, "3600", 1],
  ])("%j with Retry-After %s is sent %i times", async (input, after, times) => {
    const { request, sent } = shop(
      () => new Response("", { status: 429, headers: { "retry-after": after } }),
    );
    await expect(request({ path: "/orders", ...input })).rejects.toMatchObject({
      response: { status: 429 },
    });
    expect(sent).toHaveLength(times);
  });
});

describe.each([
  ["read_only", { readOnly: true }, {}],
  ["a read scope", {}, { permits: (scope: string) => scope === "api.shop:read" }],
])("%s", (_, options, caller) => {
  const graphql = (body: unknown, more = {}) => ({
    method: "POST",
    path: "/graphql",
    body,
    ...more,
  });

  test.each([
    { method: "DELETE", path: "/orders" },
    { path: "/orders", headers: { "X-HTTP-Method-Override": "DELETE" } },
    { path: "/orders", headers: { X_HTTP_METHOD: "DELETE" } },
    { path: "/orders", query: { _method: "DELETE" } },
    { path: "/orders?a=1;%5Fmethod=DELETE" },
    { path: "/orders", query: { method: "delete" } },
    { path: "/graphql", query: { query: "mutation { drop }" } },
    graphql({ query: "# query\nmutation { drop }" }),
    graphql({ query: "query A { a } mutation B { drop }", operationName: "B" }),
    graphql([{ query: "{ a }" }, { query: "mutation { drop }" }]),
    graphql({ query: "{ a }", extensions: { persistedQuery: {} } }),
    graphql('{"query":"mutation { drop }","query":"{ a }"}'),
    graphql({ query: "{ a }" }, { query: { query: "mutation { drop }" } }),
    graphql({ query: "{ a }" }, { contentType: "application/x-www-form-urlencoded" }),
    graphql({ query: "{ a }" }, { path: "/files/graphql" }),
  ])("refuses %j", async (input) => {
    const { request, sent } = shop(undefined, options, caller);
    await expect(request(input)).rejects.toMatchObject({ response: { status: 403 } });
    expect(sent).toEqual([]);
  });

  test.each([
    { path: "/orders", query: { payment_method: "card", method: "card", query: "mutation" } },
    { path: "/orders", headers: { "x-payment-method": "card" } },
    graphql({ query: '{ search(text: "mutation { }") { ...F } } fragment F on T { mutation }' }),
    graphql("{ a }", { contentType: "application/graphql" }),
  ])("allows %j", async (input) => {
    expect(await shop(undefined, options, caller).request(input)).toMatchObject({ status: 200 });
  });
});
