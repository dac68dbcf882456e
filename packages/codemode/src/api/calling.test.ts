import { describe, expect, test } from "vitest";
import { Gate } from "../gate.ts";
import { Ledger } from "../ledger.ts";
import { DEFAULT_LIMITS } from "../limits.ts";
import { Api } from "./api.ts";
import { paginate } from "./paginate.ts";

const query = (...names) =>
  names.map((name) => ({ name, in: "query", schema: { type: "string" } }));
const body = (schema, ...types) => ({
  requestBody: {
    content: Object.fromEntries(types.map((type) => [`application/${type}`, { schema }])),
  },
});
const order = {
  properties: {
    title: { type: "string" },
    state: { enum: ["open", "closed"] },
    lines: { items: { properties: { quantity: {} } } },
    labels: { type: "object" },
  },
};
const spec = {
  openapi: "3.1.0",
  servers: [{ url: "https://shop.invalid/v1" }],
  paths: {
    "/orders": { get: { parameters: query("page_size", "filters") }, post: body(order, "json") },
    "/orders/{id}": { patch: body(order, "json-patch+json", "merge-patch+json"), delete: {} },
    "/orders/search": { post: body({ properties: { offset: {} } }, "json") },
    "/admin/users": { get: {} },
    "/paged": { get: { parameters: query("page") } },
    "/cursored": { get: { parameters: query("pageToken") } },
    "/after": { get: { parameters: query("starting_after") } },
  },
};

function shop(options = {}, answer = () => Response.json({}), dryRun = false) {
  const sent = [];
  const fetch = async (request) => sent.push(request.clone()) && answer(request);
  const api = new Api("shop", {
    spec,
    fetch,
    credential: { type: "bearer", token: "t" },
    ...options,
  });
  const gate = new Gate({}, new Ledger(DEFAULT_LIMITS), { dryRun });
  return { api, sent, gate, request: (input) => api.request(input, gate) };
}

describe("the owner's patterns", () => {
  test.each([
    "/admin/users",
    "/admin",
    "/ADMIN/users",
    "/%61dmin/users",
    "/%2561dmin/users",
    "/admin%2Fusers",
    "/./admin//users",
    "/orders/../admin/users",
    "/admin;a=1/users",
    "https://shop.invalid/v1/admin/users",
    "/secret/",
    "/secret.json",
  ])("deny %s", async (path) => {
    const { request, sent } = shop({ deny: ["* /admin/*", "GET /v1/secret"] });
    for (const method of ["GET", "HEAD"]) {
      await expect(request({ method, path })).rejects.toThrow("the owner denies");
    }
    expect(sent).toEqual([]);
  });

  test("deny no more than they say, and hide what they deny", async () => {
    const { request, api } = shop({ deny: ["* /admin/*"] });
    expect((await request({ path: "/administrators" })).status).toBe(200);
    const loaded = await api.load();
    const hidden = api.hiddenFrom({}, loaded).map((id) => loaded.archive.operations[id].path);
    expect(hidden).toEqual(["/admin/users"]);
  });

  test.each([
    { headers: { "X-HTTP-Method-Override": "DELETE" } },
    { query: { _method: "DELETE" } },
    { body: { _method: "DELETE" } },
    { body: "a=1&_method=delete", contentType: "application/x-www-form-urlencoded" },
  ])("see through the method override %j", async (input) => {
    const { request } = shop({ deny: ["DELETE *"] });
    await expect(request({ method: "POST", path: "/orders/1", ...input })).rejects.toThrow(
      "denies",
    );
  });

  test.each(["deny", "approve"])("%s holds for a redirect", async (list) => {
    const moved = () =>
      new Response(null, { status: 307, headers: { location: "/v1/admin/users" } });
    const { request, sent } = shop({ [list]: ["* /admin/*"] }, moved);
    await expect(request({ path: "/orders" })).rejects.toThrow("send it there directly");
    expect(sent).toHaveLength(1);
  });

  test("make a POST a read, for a read-only API and for a dry run", async () => {
    const reads = ["POST /*/search"];
    const search = { method: "POST", path: "/orders/search" };
    expect((await shop({ reads }, undefined, true).request(search)).status).toBe(200);
    const { request } = shop({ reads, readOnly: true });
    expect((await request(search)).status).toBe(200);
    for (const path of [
      "/orders?a=/search",
      "/orders;/search",
      "/orders%3F/search",
      "/a/search/../b",
    ]) {
      await expect(request({ method: "POST", path })).rejects.toThrow("read-only");
    }
  });
});

describe("a request", () => {
  test.each([
    [
      { path: "/orders", query: { pageSize: 1 } },
      "no query.pageSize, so the server may ignore it. Did you mean page_size?",
    ],
    [{ path: "/orders?sort=a" }, "It has page_size, filters."],
    [{ method: "POST", path: "/orders", body: { titel: "" } }, "Did you mean title?"],
    [
      { method: "POST", path: "/orders", body: { lines: [{ quantiy: 1 }] } },
      "body.lines[].quantiy",
    ],
    [{ method: "POST", path: "/orders", body: { state: "done" } }, "only 'open', 'closed'"],
    [{ method: "DELETE", path: "/orders/undefined" }, "undefined in place of {id}"],
    [{ method: "POST", path: "/orders", body: { state: "open", labels: { any: 1 } } }, undefined],
  ])("%j gives the notice %s", async (input, notice) => {
    const { request, gate } = shop();
    await request(input);
    expect([...gate.ledger.notices]).toEqual(notice ? [expect.stringContaining(notice)] : []);
  });

  test("has its path parameters escaped", async () => {
    const { request, sent } = shop();
    const remove = (id) => request({ method: "DELETE", path: "/orders/{id}", params: { id } });
    await remove("a/b #?%");
    expect(sent[0].url).toBe("https://shop.invalid/v1/orders/a%2Fb%20%23%3F%25");
    for (const id of [undefined, "", "..", {}])
      await expect(remove(id)).rejects.toThrow("params.id");
  });

  test.each([
    [{ title: "a" }, "application/merge-patch+json"],
    [[{ op: "remove", path: "/title" }], "application/json-patch+json"],
  ])("to patch %j goes as %s", async (body, type) => {
    const { request, sent } = shop();
    await request({ method: "PATCH", path: "/orders/1", body });
    expect(sent[0].headers.get("content-type")).toBe(type);
  });

  test("gives an object to a string parameter as JSON", async () => {
    const { request, sent } = shop();
    await request({ path: "/orders", query: { filters: { state: ["open"] } } });
    expect(new URL(sent[0].url).searchParams.get("filters")).toBe('{"state":["open"]}');
  });

  test("may have an Authorization header only if the host has none to add", async () => {
    const input = { path: "/orders", headers: { Authorization: "Bearer mine" } };
    await expect(shop().request(input)).rejects.toThrow("cannot set the header Authorization");
    expect((await shop({ credential: undefined }).request(input)).status).toBe(200);
  });

  test("may download from the API's host only what the API linked to", async () => {
    const links = {
      download_url: "https://shop.invalid/files/1",
      title: "https://shop.invalid/files/2",
      url: "https://shop.invalid.example/files/3",
    };
    const { request, sent } = shop({}, () => Response.json([links]));
    await expect(request({ path: links.download_url })).rejects.toThrow("leaves");
    await request({ path: "/orders" });
    await request({ path: links.download_url });
    expect([sent[1].url, sent[1].headers.get("authorization")]).toEqual([
      links.download_url,
      "Bearer t",
    ]);
    await expect(request({ method: "DELETE", path: links.download_url })).rejects.toThrow(
      "plain GET",
    );
    for (const path of [links.title, links.url])
      await expect(request({ path })).rejects.toThrow("leaves");
  });
});

describe("paginate", () => {
  const ALL = [1, 2, 3, 4, 5].map((id) => ({ id }));
  const from = (at) => ALL.slice(Number(at ?? 0), Number(at ?? 0) + 2);
  const next = (at) => (Number(at ?? 0) + 2 < ALL.length ? String(Number(at ?? 0) + 2) : null);
  const link = (at) => next(at) && `https://behind-a-proxy.invalid/v1/orders?at=${next(at)}`;

  test.each([
    [
      "a Link header",
      "/orders",
      ({ at }) => [from(at), link(at) ? { link: `<${link(at)}>; rel="next"` } : {}],
    ],
    [
      "a link in the body",
      "/orders",
      ({ at }) => [{ results: from(at), warnings: [], next: link(at) }],
    ],
    [
      "a Next-Page header",
      "/orders",
      ({ at }) => [from(at), link(at) ? { "next-page": link(at) } : {}],
    ],
    ["a page number", "/paged", ({ page = 1 }) => [from(2 * page - 2)]],
    [
      "a page number that stops at the last",
      "/paged",
      ({ page = 1 }) => [from(2 * Math.min(page, 3) - 2)],
    ],
    [
      "a cursor",
      "/cursored",
      ({ pageToken: at }) => [{ files: from(at), nextPageToken: next(at) }],
    ],
    [
      "the last id",
      "/after",
      ({ starting_after: at }) => [{ data: from(at), has_more: !!next(at) }],
    ],
    ["an offset in the body", "/orders/search", ({ offset }) => [from(offset)]],
  ])("follows %s", async (_, path, page) => {
    const { api, request } = shop({}, async (incoming) => {
      const given = incoming.body
        ? await incoming.json()
        : Object.fromEntries(new URL(incoming.url).searchParams);
      const [json, headers] = page(given);
      return Response.json(json, { headers });
    });
    const method = path.endsWith("search") ? "POST" : "GET";
    expect(
      await paginate({ method, path }, Infinity, await api.load(), request, expect.unreachable),
    ).toEqual(ALL);
  });

  test("says when it cannot tell whether there is more", async () => {
    const { api, request } = shop({}, () => Response.json(ALL));
    const notices = [];
    await paginate({ path: "/orders" }, Infinity, await api.load(), request, (text) =>
      notices.push(text),
    );
    expect(notices).toEqual([expect.stringContaining("no sign of a next page")]);
  });
});
