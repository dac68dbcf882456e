import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import { buffer, text } from "node:stream/consumers";
import { SPOOL_BYTES } from "@selvedge/http-cache/engine";
import { afterAll, beforeAll, expect, it } from "vitest";
import { always, inTurn, type Site, startSite } from "./site.ts";

const HOUR = { "cache-control": "max-age=3600" };

let site: Site;
beforeAll(async () => {
  site = await startSite();
});
afterAll(() => site.stop());

/** A route whose first response the test writes by hand. Later requests get "again". */
function held(path: string) {
  const { promise, resolve } = Promise.withResolvers<ServerResponse>();
  const seen = site.route(
    path,
    inTurn((_, res) => resolve(res), always(HOUR, "again")),
  );
  return { seen, response: promise };
}

const firstChunk = async (response: IncomingMessage) => {
  await once(response, "readable");
  return String(response.read());
};
const digest = (bytes: Buffer) => createHash("sha256").update(bytes).digest("hex");

it("makes one origin request for many, and streams it to all before it ends", async () => {
  const { seen, response } = held("/crowd.js");
  const opening = Array.from({ length: 20 }, () => site.open("/crowd.js"));
  const origin = await response;
  origin.writeHead(200, HOUR).write("first ");
  const visitors = await Promise.all(opening);
  expect(new Set(await Promise.all(visitors.map(firstChunk)))).toEqual(new Set(["first "]));

  const late = await site.open("/crowd.js");
  origin.end("last");
  expect(new Set(await Promise.all(visitors.map((each) => text(each))))).toEqual(new Set(["last"]));
  expect(await text(late)).toBe("first last");
  expect(visitors.filter(({ headers }) => headers["cf-cache-status"] === "MISS")).toHaveLength(1);
  expect(late.headers["cache-status"]).toContain("collapsed");
  expect(seen).toHaveLength(1);
});

it("serves followers and fills the cache when the leader leaves in the middle", async () => {
  const { seen, response } = held("/left.js");
  const opening = site.open("/left.js");
  const origin = await response;
  origin.writeHead(200, HOUR).write("first ");
  const [leader, follower] = [await opening, await site.open("/left.js")];
  leader.destroy();
  await once(leader.socket, "close");
  origin.write("second ", () => origin.end("last"));
  expect(await text(follower)).toBe("first second last");
  await expect.poll(async () => (await site.get("/left.js")).reason).toBe("fresh");
  expect(seen).toHaveLength(1);
});

it("serves followers when the leader leaves before the origin has answered", async () => {
  const { seen, response } = held("/early.js");
  const abort = new AbortController();
  const leader = site.open("/early.js", { signal: abort.signal });
  const origin = await response;
  const follower = site.get("/early.js");
  abort.abort();
  await expect(leader).rejects.toThrow();
  await site.get("/_edge/health");
  origin.writeHead(200, HOUR).end("body");
  expect([(await follower).text, seen.length]).toEqual(["body", 1]);
});

it.each([
  ["private", { "cache-control": "private, max-age=60" }],
  ["cookie", { ...HOUR, "set-cookie": "id=1" }],
  ["varying", { ...HOUR, vary: "cookie" }],
])("gives each waiting visitor their own %s response", async (name, headers) => {
  const release = Promise.withResolvers<void>();
  const seen = site.route(`/${name}`, (req, res) => {
    void release.promise.then(() => res.writeHead(200, headers).end(req.headers.cookie));
  });
  const cookies = Array.from({ length: 8 }, (_, index) => `user=${index}`);
  const responses = cookies.map((cookie) => site.get(`/${name}`, { headers: { cookie } }));
  await expect.poll(() => seen.length).toBeGreaterThan(0);
  await site.get("/_edge/health");
  release.resolve();
  expect((await Promise.all(responses)).map(({ text }) => text)).toEqual(cookies);
});

it("stops making requests wait once a URL has proved private", async () => {
  const waiting: ServerResponse[] = [];
  const headers = { "cache-control": "private" };
  site.route(
    "/poll.js",
    inTurn(always(headers), (_, res) => waiting.push(res)),
  );
  await site.get("/poll.js");
  const responses = [1, 2, 3].map(() => site.get("/poll.js"));
  await expect.poll(() => waiting.length).toBe(3);
  for (const res of waiting) res.writeHead(200, headers).end();
  await Promise.all(responses);
});

it.each([
  ["sized", { "content-length": 100 }],
  ["chunked", {}],
])(
  "breaks off a %s body that the origin broke off, and does not store it",
  async (name, headers) => {
    const path = `/cut-${name}.js`;
    const { response } = held(path);
    const opening = site.open(path);
    const origin = await response;
    origin.writeHead(200, { ...HOUR, ...headers, etag: '"a"' }).write("half");
    const visitors = [await opening, await site.open(path)];
    const outcomes = Promise.allSettled(visitors.map((visitor) => text(visitor)));
    origin.destroy();
    expect((await outcomes).map(({ status }) => status)).toEqual(["rejected", "rejected"]);
    expect(await site.get(path)).toMatchObject({ cache: "MISS", text: "again" });
  },
);

it("lets a visitor who stalls hold nobody up, and catch up later", async () => {
  const body = randomBytes(4 * SPOOL_BYTES);
  const { seen, response } = held("/large.bin");
  const opening = site.open("/large.bin");
  const origin = await response;
  origin.writeHead(200, { ...HOUR, "content-length": body.length }).write(body.subarray(0, 10));
  const [stalled, fast] = [await opening, await site.open("/large.bin")];
  origin.end(body.subarray(10));
  expect(digest(await buffer(fast))).toBe(digest(body));
  expect(digest(await buffer(stalled))).toBe(digest(body));
  const tail = await site.get("/large.bin", { headers: { range: "bytes=-5" } });
  expect([tail.cache, tail.bytes, seen.length]).toEqual(["HIT", body.subarray(-5), 1]);
});

it("catches up from the origin when the response never reached the store", async () => {
  const body = randomBytes(4 * SPOOL_BYTES);
  const headers = { ...HOUR, etag: '"a"' };
  const first = Promise.withResolvers<ServerResponse>();
  site.route("/resumed.bin", (req, res) => {
    const start = Number(/^bytes=(\d+)-$/.exec(req.headers.range ?? "")?.[1]);
    const range = `bytes ${start}-${body.length - 1}/${body.length}`;
    if (req.method === "PUT") res.end();
    else if (start)
      always({ ...headers, "content-range": range }, body.subarray(start), 206)(req, res);
    else first.resolve(res);
  });
  const opening = site.open("/resumed.bin");
  const origin = await first.promise;
  origin.writeHead(200, { ...headers, "content-length": body.length }).write(body.subarray(0, 10));
  const [stalled, fast] = [await opening, await site.open("/resumed.bin")];
  await site.get("/resumed.bin", { method: "PUT" });
  origin.end(body.subarray(10));
  expect(digest(await buffer(fast))).toBe(digest(body));
  expect(digest(await buffer(stalled))).toBe(digest(body));
});

it("waits no longer than its patience for a page that another visitor is being kept from", async () => {
  const { seen, response } = held("/slow-page");
  const leader = site.get("/slow-page");
  const origin = await response;
  expect((await site.get("/slow-page")).text).toBe("again");
  origin.end("first");
  expect([(await leader).text, seen.length]).toEqual(["first", 2]);
});
