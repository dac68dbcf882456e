import { randomBytes } from "node:crypto";
import sharp from "sharp";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { startNetwork } from "../src/testing.ts";

const HOUR = { "cache-control": "max-age=3600" };
const pictureOf = (background) =>
  sharp({ create: { width: 60, height: 60, channels: 3, background } })
    .png()
    .toBuffer();

let network;
beforeAll(async () => {
  network = await startNetwork({ dataCentres: 5 });
  await network.api("PATCH", "Z/argo/tiered_caching", { value: "on" });
  network.route("warm", (_, res) => res.writeHead(200, HOUR).end());
  // Until a survey has placed the tier, and every isolate has heard of it.
  const usesTier = async () =>
    (await network.everywhere(`/warm/${Math.random()}`)).every(({ headers }) =>
      headers.get("cache-status").includes("Upper"),
    );
  await vi.waitUntil(usesTier, { timeout: 90_000, interval: 500 });
});
afterAll(() => network.stop());

const texts = async (path, init) => [
  ...new Set((await network.everywhere(path, init)).map(({ text }) => text)),
];

it("is placed by a survey of every region", async () => {
  const { region, latencies_ms, source } = await network.api(
    "GET",
    "Z/argo/tiered_caching/placement",
  );
  expect([source, Object.keys(latencies_ms).length]).toEqual(["latency", 9]);
  expect(latencies_ms[region]).toBe(Math.min(...Object.values(latencies_ms)));
});

it("asks the origin once for a cold file that is wanted everywhere, and says which tier had it", async () => {
  const body = randomBytes(600_000);
  network.route("cold", (_, res) =>
    setTimeout(() => res.writeHead(200, { ...HOUR, "content-length": body.length }).end(body), 100),
  );
  expect((await network.everywhere("/cold/a")).every(({ bytes }) => bytes.equals(body))).toBe(true);
  expect(network.asked("/cold/a")).toBe(1);

  await network.get(network.urls[0], "/cold/b");
  const { status, bytes, headers } = await network.get(network.urls[1], "/cold/b", {
    headers: { range: "bytes=-5" },
  });
  expect([status, bytes, network.asked("/cold/b")]).toEqual([206, body.subarray(-5), 1]);
  expect(headers.get("cache-status")).toMatch(/^Selvedge-Upper; hit.*, Selvedge; .*"upper tier"$/);
  const query = "Z/analytics/http?metrics=originRequests&filter=path=/cold/b";
  await expect
    .poll(async () => (await network.api("GET", `${query}&by=cacheReason`)).rows)
    .toEqual(
      expect.arrayContaining([
        { cacheReason: "not in cache", originRequests: 1 },
        { cacheReason: "upper tier", originRequests: 0 },
      ]),
    );
});

it("encodes a new image size once, and again after its source is purged", async () => {
  const encodes = async () => {
    const reports = await Promise.all(network.urls.map((url) => network.control(url)));
    return [reports[0].upperTier, ...reports.map(({ calls }) => calls)].reduce(
      (sum, calls) => sum + (calls["IMAGES.transform"] ?? 0),
      0,
    );
  };
  const reds = async () => {
    const results = await network.everywhere("/_edge/image/w=20/photo/a.png");
    return [
      ...new Set(
        await Promise.all(
          results.map(async ({ bytes }) => (await sharp(bytes).stats()).dominant.r > 200),
        ),
      ),
    ];
  };
  const [red, blue] = await Promise.all(["red", "blue"].map(pictureOf));
  network.route("photo", (_, res) =>
    res.writeHead(200, { ...HOUR, "surrogate-key": "photo" }).end(red),
  );
  expect([await reds(), await encodes(), network.asked("/photo")]).toEqual([[true], 1, 1]);

  network.route("photo", (_, res) => res.writeHead(200, HOUR).end(blue));
  await network.api("POST", "Z/purge_cache", { tags: ["photo"] });
  await expect.poll(reds, { timeout: 5000 }).toEqual([false]);
  expect(await encodes()).toBe(2);
});

it("keeps variants and visitors apart", async () => {
  network.route("varies", (req, res) =>
    res.writeHead(200, { ...HOUR, vary: "x-plan" }).end(req.headers["x-plan"]),
  );
  network.route("avatar.png", (req, res) => res.end(req.headers.cookie ?? "guest"));
  for (const name of ["free", "paid", "free"]) {
    expect(await texts("/varies", { headers: { "x-plan": name } })).toEqual([name]);
    expect(await texts("/avatar.png", { headers: { cookie: name } })).toEqual([name]);
    expect(await texts("/avatar.png")).toEqual(["guest"]);
  }
  expect(network.asked("/varies")).toBe(2);
});

it("confirms a page as a stranger in both tiers, so one for a single address is not shared", async () => {
  await network.api("POST", "Z/rulesets/phases/http_request_cache_settings/entrypoint/rules", {
    expression: 'starts_with(http.request.uri.path, "/confirmed/")',
    action: "set_cache_settings",
    action_parameters: { cache: true, confirm_public: true },
  });
  network.route("confirmed", ({ url, headers }, res) =>
    res.end(url.endsWith("/same") ? "same" : headers["x-forwarded-for"]),
  );
  const statuses = async (path) => [
    ...new Set(
      (await network.everywhere(path)).map(({ headers }) => headers.get("cf-cache-status")),
    ),
  ];
  await expect.poll(() => statuses("/confirmed/same"), { timeout: 20_000 }).toEqual(["HIT"]);
  for (let i = 0; i < 4; i++) expect(await statuses("/confirmed/address")).not.toContain("HIT");
});

it("starts no lifetime again in the lower tier", async () => {
  const ttlAt = async (url) => {
    const { headers } = await network.get(url, "/guessed.css");
    return Number(/.*ttl=(\d+)/.exec(headers.get("cache-status"))[1]);
  };
  network.route("guessed.css", (_, res) => res.end("a"));
  await expect.poll(() => ttlAt(network.urls[0]), { interval: 500 }).toBeLessThanOrEqual(7197);
  expect(await ttlAt(network.urls[1])).toBeLessThanOrEqual(7197);
});

it("revalidates once for all data centres", async () => {
  const conditions = [];
  network.route("aged", ({ headers: { "if-none-match": held } }, res) => {
    conditions.push(held);
    res.writeHead(held ? 304 : 200, { ...HOUR, etag: '"1"', age: held ? 0 : 3600 }).end("a");
  });
  await network.get(network.url, "/aged");
  for (const url of network.urls) expect((await network.get(url, "/aged")).text).toBe("a");
  expect(conditions).toEqual([undefined, '"1"']);
});

it("does not bring back what a PUT has replaced", async () => {
  let stored = "old";
  network.route("file", (req, res) =>
    req.method === "PUT" ? res.writeHead(204).end() : res.writeHead(200, HOUR).end(stored),
  );
  await network.get(network.urls[0], "/file");
  stored = "new";
  await network.get(network.urls[1], "/file", { method: "PUT" });
  expect((await network.get(network.urls[2], "/file")).text).toBe("new");
});

it("goes to the origin when the upper tier is dead", async () => {
  const url = network.urls[4];
  await network.control(url, { upperTierIsDead: true });
  const { status, headers } = await network.get(url, "/warm/dead");
  expect([status, headers.get("cache-status")]).toEqual([
    200,
    expect.stringMatching(/^Selvedge; /),
  ]);
  expect(network.logs.join()).toContain("tier.failed");
});
