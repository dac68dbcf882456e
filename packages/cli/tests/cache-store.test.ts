import { randomBytes } from "node:crypto";
import { readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startOrigin, startSelvedge, temporaryFolder } from "@selvedge/testing";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { startCacheKeeper } from "../src/cache-store/keeper.ts";

const NOISE = randomBytes(3_000_000);
const bodyOf = (path) => NOISE.subarray(0, Number(/^\/(\d+)/.exec(path)[1]));

let origin;
let edge;
beforeAll(async () => {
  origin = await startOrigin(({ url }, res) => {
    const length = url.includes("chunked") ? {} : { "content-length": bodyOf(url).length };
    res.writeHead(200, { "cache-control": "max-age=3600", ...length }).end(bodyOf(url));
  });
  edge = await startSelvedge({ origin: origin.url, processes: [], config: { cache_mb: 10 } });
});
afterAll(() => Promise.all([edge.stop(), origin.close()]));

async function get(path) {
  const response = await fetch(edge.url + path);
  expect(Buffer.from(await response.arrayBuffer()).equals(bodyOf(path))).toBe(true);
  return response.headers.get("cache-status").endsWith('"fresh"') ? "stored" : "not stored";
}

const storePath = () => join(edge.dataFolder, "cache/store");
const bytesOnDisk = () =>
  ["", ...readdirSync(storePath())].reduce(
    (sum, name) =>
      sum + 512 * (statSync(join(storePath(), name), { throwIfNoEntry: false })?.blocks ?? 0),
    0,
  );

test("a crawler neither overfills the cache nor evicts what is in demand, before or after a restart", async () => {
  const hot = ["/10000/hot", "/400000/hot"];
  for (const path of hot) await expect.poll(() => get(path)).toBe("stored");
  let peak = 0;
  const sampler = setInterval(() => (peak = Math.max(peak, bytesOnDisk())), 2);
  const crawl = async (lane) => {
    for (let page = 0; page < 12; page++)
      await get(`/${[900, 200_000, 2_000_000][page % 3]}/${lane}/${page}`);
  };
  await Promise.all(["a", "b", "chunked-c", "chunked-d"].map(crawl));
  clearInterval(sampler);
  expect(peak).toBeGreaterThan(5e6);
  expect(peak).toBeLessThan(12e6);

  await edge.restart();
  await crawl("e");
  expect([await get(hot[0]), await get(hot[1])]).toEqual(["stored", "stored"]);
});

test("a file of over a quarter of the cache is served and not kept", async () => {
  for (const path of ["/3000000", "/3000000/chunked"])
    expect([await get(path), await get(path)]).toEqual(["not stored", "not stored"]);
});

test("a store that cannot be written holds nobody up", async () => {
  rmSync(storePath(), { recursive: true });
  for (const path of ["/1000/lost", "/1000000/lost"])
    expect([await get(path), await get(path)]).toEqual(["not stored", "not stored"]);
  expect(edge.logs.join()).toContain("cache.store_failed");
});

test("a damaged index is rebuilt from the files, with a log line", async () => {
  const { path, remove } = temporaryFolder();
  const sockets = temporaryFolder();
  onTestFinished(() => Promise.all([remove(), sockets.remove()]));
  for (const digit of "123") writeFileSync(join(path, digit.repeat(32)), Buffer.alloc(40_000));
  writeFileSync(join(path, ".unfinished-1"), "left by a crash");
  writeFileSync(join(path, ".index.json"), "\0\0\0");
  const logs = [];
  const keeper = await startCacheKeeper({
    path,
    socket: join(sockets.path, "s"),
    maxBytes: 100_000,
    onLog: (line) => logs.push(JSON.parse(line)),
  });
  await keeper.close();
  expect(logs).toMatchObject([
    { event: "cache.index_rebuilt", cause: "the index is damaged", files: 3 },
  ]);
  expect(
    readdirSync(path)
      .map((name) => name.length)
      .sort(),
  ).toEqual([".index.json".length, 32, 32]);
});
