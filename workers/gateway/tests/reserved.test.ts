import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { startOrigin, startSelvedge } from "@selvedge/testing";
import { afterAll, beforeAll, expect, test } from "vitest";

let edge;
let origin;
beforeAll(async () => {
  origin = await startOrigin((req, res) =>
    res.end(`${req.url} for ${req.headers["x-forwarded-for"]}`),
  );
  edge = await startSelvedge({ origin: origin.url, processes: [], config: { access_log: true } });
});
afterAll(() => Promise.all([edge.stop(), origin.close()]));

/** Node's fetch would not send a Host of our choosing. */
async function get(path, headers = {}) {
  const [reply] = await once(request(edge.url + path, { headers }).end(), "response");
  return { status: reply.statusCode, text: await text(reply) };
}

test.each([
  "/mcp-guide",
  "/client/v40",
  "/_edges",
  "/cdn-cgi/local/explorer",
  "/cdn-cgi/local/platform-proxy",
  "/cdn-cgi/local/scheduled",
])("%s belongs to the site", async (path) => {
  expect((await get(path)).text).toBe(`${path} for 127.0.0.1`);
});

test("no header chooses the Worker, the URL or the client's address", async () => {
  const reply = await get("/page", {
    "mf-route-override": "api",
    "mf-original-url": "http://127.0.0.1/other",
    "mf-cf-blob": '{"clientIp":"192.0.2.1:1"}',
    "cf-connecting-ip": "192.0.2.2",
    "x-selvedge-client": encodeURIComponent('{"ip":"192.0.2.3"}'),
  });
  expect(reply.text).toBe("/page for 127.0.0.1");
});

test("on loopback, a foreign Host gets the site and no admin route", async () => {
  const headers = { host: "rebound.example", authorization: `Bearer ${edge.token}` };
  for (const path of ["/client/v4/zones", "/mcp", "/.well-known/oauth-protected-resource/mcp"]) {
    expect((await get(path, headers)).text).toBe(`${path} for 127.0.0.1`);
  }
  for (const path of ["/_edge/", "/_edge/oauth/authorize"]) {
    expect((await get(path, headers)).status).toBe(403);
  }
  expect((await get("/", headers)).status).toBe(200);
  expect((await get("/client/v4/zones", { ...headers, host: "localhost" })).status).toBe(200);
});

test("a Host that is no host name is refused", async () => {
  expect((await get("/", { host: "a b" })).status).toBe(400);
});

test("health names the Workers that are down, and their routes answer 503", async () => {
  const health = await get("/_edge/health");
  expect(health.status).toBe(503);
  expect(JSON.parse(health.text).down).toEqual([
    "mcp",
    "sandbox",
    "images",
    "analytics",
    "matcher",
  ]);
  expect((await get("/mcp")).status).toBe(503);
});

test("the access log has a request id and no query", async () => {
  await get("/logged?key=hunter2");
  const entries = () =>
    edge.logs.filter((line) => line.includes("/logged")).map((l) => JSON.parse(l));
  await expect
    .poll(entries, { timeout: 10_000 })
    .toMatchObject([{ event: "request", status: 200, request_id: expect.any(String) }]);
  expect(edge.logs.join()).not.toContain("hunter2");
});
