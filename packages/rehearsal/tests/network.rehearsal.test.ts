import { afterAll, afterEach, beforeAll, expect, it } from "vitest";
import { connectAgent } from "../../../workers/mcp/tests/agent.ts";
import { oauthFlow } from "../../../workers/mcp/tests/oauth-flow.ts";
import { startNetwork } from "../src/testing.ts";

/** What the docs promise for a change to reach a busy isolate. */
const REACH = { timeout: 5000, interval: 100 };

let network;
beforeAll(async () => {
  network = await startNetwork({ dataCentres: 3 });
});
afterEach(() =>
  expect(network.logs.filter((line) => line.includes("rehearsal.limit"))).toEqual([]),
);
afterAll(() => network.stop());

const distinct = async (path, pick, init) => [
  ...new Set((await network.everywhere(path, init)).map(pick)),
];
const texts = (path) => distinct(path, ({ text }) => text);
const setRules = (phase, rules) =>
  network.api("PUT", `Z/rulesets/phases/${phase}/entrypoint`, { rules });

it("keeps /cdn-cgi/ from the Worker, and Cache-Tag too", async () => {
  expect((await network.get(network.url, "/cdn-cgi/image/w=1/a.png")).text).toContain("Reserved");
  let version = "old";
  const tags = { "cache-tag": "hidden", "surrogate-key": "news front" };
  network.route("tagged", (_, res) =>
    res.writeHead(200, { "cache-control": "max-age=600", ...tags }).end(version),
  );
  await expect.poll(() => distinct("/tagged", ({ reason }) => reason)).toEqual(["fresh"]);
  version = "new";
  await network.api("POST", "Z/purge_cache", { tags: ["hidden"] });
  expect(await texts("/tagged")).toEqual(["old"]);
  await network.api("POST", "Z/purge_cache", { tags: ["front"] });
  await expect.poll(() => texts("/tagged"), REACH).toEqual(["new"]);
});

it("keeps URLs apart although the Cache API drops a key's query", async () => {
  network.route("query", (req, res) =>
    res.writeHead(200, { "cache-control": "max-age=600" }).end(req.url),
  );
  for (const path of ["/query?a", "/query?b", "/query?a"])
    expect(await texts(path)).toEqual([path]);
});

it("brings a rule to every isolate, and to those that start afterwards", async () => {
  const statuses = () => distinct("/closed", ({ status }) => status);
  await setRules("http_request_firewall_custom", [
    { expression: 'http.request.uri.path eq "/closed"', action: "block" },
  ]);
  await expect.poll(statuses, REACH).toEqual([403]);
  for (const url of network.urls) await network.control(url, { evict: true });
  await expect.poll(statuses, REACH).toEqual([403]);
});

it("shares a rate limit between data centres", async () => {
  const ratelimit = { characteristics: ["ip.src"], period: 3600, requests_per_period: 10 };
  await setRules("http_ratelimit", [
    { expression: 'http.request.uri.path eq "/limited"', action: "block", ratelimit },
  ]);
  const from = (ip) => ({ headers: { "x-rehearsal-ip": ip } });
  const statuses = (ip) => distinct("/limited", ({ status }) => status, from(ip));
  await expect.poll(() => statuses("192.0.2.1")).toEqual([429]);

  // Six isolates alone would let 60 through.
  const before = network.asked("/limited");
  await expect.poll(() => statuses("192.0.2.2"), { ...REACH, interval: 400 }).toEqual([429]);
  expect(network.asked("/limited") - before).toBeLessThanOrEqual(24);
});

it("counts every request, through a long burst and an eviction", async () => {
  let sent = 0;
  // Longer than one request could go on sending batches.
  for (const until = Date.now() + 10_000; Date.now() < until; )
    sent += (await network.everywhere("/counted")).length;
  await network.control(network.urls[1], { evict: true });
  sent += (await network.everywhere("/counted")).length;
  const rows = async () =>
    (await network.api("GET", "Z/analytics/http?by=colo&metrics=requests&filter=path=/counted"))
      .rows;
  await expect
    .poll(async () => (await rows()).map(({ requests }) => requests))
    .toEqual([sent / 3, sent / 3, sent / 3]);
});

it("serves the site when the Cache API stores nothing", async () => {
  const [, url] = network.urls;
  await network.control(url, { cacheStoresNothing: true });
  network.route("big", (_, res) =>
    res
      .writeHead(200, { "cache-control": "max-age=600", "content-type": "text/css" })
      .end("a".repeat(900_000)),
  );
  for (const _ of [1, 2, 3]) expect((await network.get(url, "/big")).text).toHaveLength(900_000);
  await network.control(url, { cacheStoresNothing: false });
});

it("signs an agent in across data centres, and lets its script make many calls", async () => {
  const flow = oauthFlow(network);
  flow.clientId = (await (await flow.register()).json()).client_id;
  const code = await flow.code({ cache: "read" });
  const elsewhere = network.urls[1];
  const tokens = await (await flow.exchange(code)).json();
  const renewed = await (await flow.refresh(tokens.refresh_token)).json();
  expect(renewed).toMatchObject({ access_token: expect.any(String) });

  const agent = await connectAgent(elsewhere, renewed.access_token);
  const script = `async () => { let n = 0; while (n < 50) { await api.request({ method: "GET", path: "/zones" }); n++; } return n; }`;
  expect(await agent.run(script)).toBe(50);
  await agent.client.close();
});
