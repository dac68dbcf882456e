import { once } from "node:events";
import { get, type ServerResponse } from "node:http";
import { gzipSync } from "node:zlib";
import { startOrigin, startSelvedge, type TestOrigin, type TestSelvedge } from "@selvedge/testing";
import { afterAll, beforeAll, expect, test } from "vitest";
import { storedBytes } from "./support/stored-bytes.ts";

const PHONE =
  "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) Version/18.0 Mobile/15E148 Safari/604.1";
const ZIPPED = gzipSync("x".repeat(5000));
const CHUNKED_BYTES = 3_000_000;

let origin: TestOrigin;
let selvedge: TestSelvedge;
let unfinished: ServerResponse | undefined;

beforeAll(async () => {
  origin = await startOrigin((request, response) => {
    const send = (type: string, headers: object, body: string | Buffer = "0123456789") =>
      response
        .writeHead(200, { "content-type": type, "content-length": body.length, ...headers })
        .end(body);
    const path = request.url?.split("?")[0] ?? "";
    if (path === "/checked.js" && request.headers["if-none-match"])
      return response.writeHead(304).end();
    if (path === "/checked.js")
      return send("text/javascript", { etag: '"1"', "cache-control": "no-cache" });
    if (path === "/logo.svg") return send("image/svg+xml", { "set-cookie": "a=b" });
    if (path === "/chunked") return response.writeHead(200).end(Buffer.alloc(CHUNKED_BYTES));
    if (path === "/zipped")
      return response.writeHead(200, { "content-encoding": "gzip" }).end(ZIPPED);
    if (!path.startsWith("/unfinished"))
      return send("text/html", { "cache-control": "max-age=3600" });
    unfinished = response.writeHead(200, {
      "content-type": path.endsWith("events") ? "text/event-stream" : "text/plain",
    });
    return response.write("12345");
  });
  const config = { client_ip_header: "x-real-ip" };
  selvedge = await startSelvedge({ origin: origin.url, config, processes: ["analytics"] });
});
afterAll(() => Promise.all([selvedge.stop(), origin.close()]));

const query = async (path: string) => (await selvedge.api("GET", `Z/analytics/${path}`)).result;
const totals = async (path: string, metrics = "requests,bytes") =>
  (await query(`http?filter=path=${path}&metrics=${metrics}`))?.rows[0];

async function visit(path: string, init?: RequestInit): Promise<number> {
  return (await (await fetch(selvedge.url + path, init)).arrayBuffer()).byteLength;
}

async function firstBytesOf(path: string) {
  const options = { agent: false, headers: { connection: "keep-alive" } };
  const [response] = await once(get(selvedge.url + path, options), "response");
  response.on("error", () => {});
  await once(response, "data");
  return response;
}

test("records what the cache did and why, and neither an address nor a query value", async () => {
  const headers = {
    "user-agent": PHONE,
    referer: "https://news.example/story?id=7",
    "x-real-ip": "192.0.2.99",
  };
  await visit("/page?token=hunter2&a=1&bare-secret", { headers });
  await expect.poll(() => totals("/page")).toEqual({ requests: 1, bytes: 10 });
  expect((await query("http/events?filter=path=/page")).rows).toMatchObject([
    {
      cacheStatus: "miss",
      cacheReason: "not in cache",
      queryNames: "?&a&token",
      contentType: "html",
      status: 200,
      originStatus: 200,
      originMs: expect.any(Number),
      ttfbMs: expect.any(Number),
      ttl: 3600,
      device: "mobile",
      browser: "Safari",
      refererHost: "news.example",
      visits: 1,
      country: "",
    },
  ]);
  const stored = storedBytes(selvedge);
  expect(stored).toContain("news.example");
  expect(stored).not.toMatch(/192\.0\.2\.99|hunter2|bare-secret/);
});

test("a revalidation counts as origin for requests and as edge for bytes", async () => {
  for (let i = 0; i < 4; i++) await visit("/checked.js");
  await expect
    .poll(() => totals("/checked.js", "edgeRequests,originRequests,edgeBytes,originBytes"))
    .toEqual({ edgeRequests: 0, originRequests: 4, edgeBytes: 30, originBytes: 10 });
});

test("counts the bytes sent: of unknown length, compressed, and none for HEAD", async () => {
  expect([await visit("/chunked"), await visit("/zipped")]).toEqual([CHUNKED_BYTES, 5000]);
  await visit("/head", { method: "HEAD" });
  await expect.poll(() => totals("/chunked")).toEqual({ requests: 1, bytes: CHUNKED_BYTES });
  await expect.poll(() => totals("/zipped")).toEqual({ requests: 1, bytes: ZIPPED.length });
  await expect.poll(() => totals("/head")).toEqual({ requests: 1, bytes: 0 });
});

test("a body that the origin cuts short is counted, and reaches the visitor as cut", async () => {
  const response = await firstBytesOf("/unfinished/cut");
  unfinished?.destroy();
  await new Promise((resolve) => response.on("close", resolve));
  expect(response.complete).toBe(false);
  await expect.poll(() => totals("/unfinished/cut")).toEqual({ requests: 1, bytes: 5 });
});

test("a visitor who leaves is counted, and the origin is let go", async () => {
  (await firstBytesOf("/unfinished/left")).destroy();
  await expect
    .poll(() => unfinished?.write("more") !== undefined && unfinished.destroyed)
    .toBe(true);
  await expect.poll(() => totals("/unfinished/left")).toMatchObject({ requests: 1 });
});

test("an event stream is seen while it runs", async () => {
  const response = await firstBytesOf("/unfinished/events");
  await expect.poll(() => totals("/unfinished/events")).toMatchObject({ requests: 1 });
  response.destroy();
});

test("advice names the real mistakes, and following it ends them", async () => {
  for (let i = 0; i < 8; i++)
    await Promise.all([visit(`/offer?utm_source=${i}`), visit("/logo.svg"), visit("/checked.js")]);
  const kinds = async () =>
    (await query("advice")).map(({ kind }: { kind: string }) => kind).sort();
  await expect.poll(kinds).toEqual(["cookie_on_static_file", "short_ttl", "tracking_parameters"]);

  await selvedge.api("PATCH", "Z/settings/ignored_query_parameters", { value: ["utm_*"] });
  await expect
    .poll(async () =>
      (await fetch(`${selvedge.url}/offer?utm_source=${crypto.randomUUID()}`)).headers.get(
        "cf-cache-status",
      ),
    )
    .toBe("HIT");
});

test("counts are exact across a clean stop, a body under way included", async () => {
  await firstBytesOf("/unfinished/stopped");
  await Promise.all(
    Array.from({ length: 10 }, async () => {
      for (let i = 0; i < 30; i++) await visit("/busy");
    }),
  );
  await selvedge.restart();
  expect(await totals("/busy")).toEqual({ requests: 300, bytes: 3000 });
  expect(await totals("/unfinished/stopped")).toEqual({ requests: 1, bytes: 5 });
  expect(await query("http?by=path&filter=path~/client/")).toMatchObject({ rows: [] });
});

test("counts a visitor once, before a restart and after it", async () => {
  const visitFromEach = async () => {
    for (let host = 1; host <= 20; host++)
      await visit("/uniques", { headers: { "x-real-ip": `192.0.2.${host}` } });
  };
  const counted = () => totals("/uniques", "requests,uniques");
  await visitFromEach();
  await expect.poll(counted).toMatchObject({ requests: 20 });
  const { uniques } = await counted();
  // The key is random, and now and then two visitors share a register.
  expect(uniques).toBeGreaterThan(15);
  expect(uniques).toBeLessThanOrEqual(20);
  await selvedge.restart({ config: { client_ip_header: "x-real-ip" } });
  await visitFromEach();
  await expect.poll(counted).toEqual({ requests: 40, uniques });
});
