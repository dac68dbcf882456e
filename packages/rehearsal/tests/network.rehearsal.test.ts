import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { get } from "node:http";
import { runCli } from "@selvedge/testing";
import sharp from "sharp";
import { afterAll, afterEach, beforeAll, expect, it } from "vitest";
import { connectAgent } from "../../../workers/mcp/tests/agent.ts";
import { oauthFlow } from "../../../workers/mcp/tests/oauth-flow.ts";
import { startNetwork } from "../src/testing.ts";

/** What the docs promise for a change to reach a busy isolate. */
const REACH = { timeout: 5000, interval: 100 };

let network;
beforeAll(async () => {
  const routes = [{ pattern: "www.example.com/*", zone_name: "example.com" }];
  network = await startNetwork({ dataCentres: 3, config: { deploy: { routes, region: "weur" } } });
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

it("keeps the dashboard on workers.dev, apart from the site", async () => {
  async function statusAt(host, path) {
    const [response] = await once(get(network.url + path, { headers: { host } }), "response");
    return response.resume().statusCode;
  }
  const statuses = (host) => Promise.all(["/", "/_edge/"].map((path) => statusAt(host, path)));
  expect(await statuses("www.example.com")).toEqual([200, 403]);
  expect(await statuses("selvedge.me.workers.dev")).toEqual([421, 200]);
  expect(await network.api("GET", "/zones?name=example.com")).toHaveLength(1);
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

it("passes doctor, unless the Cache API stores nothing", async () => {
  const doctor = () =>
    runCli(["doctor", "--url", network.url], { env: { SELVEDGE_TOKEN: network.token } });
  expect((await doctor()).stdout).toContain("No fault found");
  await network.control(network.url, { cacheStoresNothing: true });
  const { code, stdout } = await doctor();
  await network.control(network.url, { cacheStoresNothing: false });
  expect([code, ...stdout.match(/^fault.*/gm)]).toEqual([
    1,
    expect.stringMatching(/stores nothing/),
  ]);
});

it("bypasses Cloudflare's own cache on the way to the origin", async () => {
  network.route("bypass", (req, res) => res.end(req.headers.pragma));
  expect(await texts("/bypass")).toEqual(["no-cache"]);
});

it("screens a form of more images than a request has calls", async () => {
  await network.api("PUT", "Z/hash_lists/known", {});
  const pictures = await Promise.all(
    Array.from({ length: 40 }, () =>
      sharp(randomBytes(64 * 64), { raw: { width: 64, height: 64, channels: 1 } })
        .png()
        .toBuffer(),
    ),
  );
  const headers = { authorization: `Bearer ${network.token}` };
  const list = `/client/v4/zones/${network.zoneId}/hash_lists/known/images?label=last`;
  await network.get(network.url, list, { method: "POST", headers, body: pictures.at(-1) });
  const screening = (mode) =>
    network.api("PATCH", "Z/settings/image_screening", {
      value: { mode, list: "known", fail_closed: false },
    });
  await screening("block");
  const body = new FormData();
  for (const picture of pictures) body.append("file", new Blob([picture]), "a.png");
  const upload = async () =>
    (await network.get(network.url, "/up", { method: "POST", body })).status;
  await expect.poll(upload, { interval: 1000 }).toBe(403);
  await screening("off");
});

it("signs an agent in across data centres, and lets its script make many calls", async () => {
  const [, second, third] = network.urls;
  const flow = oauthFlow(network);
  flow.clientId = (await (await flow.register()).json()).client_id;
  const at = async (url, path, form) => {
    const body = new URLSearchParams({ client_id: flow.clientId, ...form });
    return fetch(`${url}/_edge/oauth/${path}`, { method: "POST", body, redirect: "manual" });
  };
  const refresh = async (url, { refresh_token }) =>
    (await at(url, "token", { grant_type: "refresh_token", refresh_token })).json();

  const decision = { ticket: await flow.ticket(), decision: "allow", analytics: "read" };
  const { headers } = await at(second, "decision", decision);
  expect((await at(third, "decision", decision)).status).toBe(400);
  const code = new URL(headers.get("location")).searchParams.get("code");
  let tokens = await (await flow.exchange(code)).json();
  // A data centre that has read the grant meets it again after another has changed it.
  for (const url of [second, third, second]) tokens = await refresh(url, tokens);
  expect(tokens).toMatchObject({ access_token: expect.any(String) });

  const agent = await connectAgent(third, tokens.access_token);
  const script = `async () => {
    for (let n = 1; n <= 40; n++) {
      await api.request({ method: "GET", path: "/zones/" + zoneId + "/analytics/store" });
      await store.set("n", n);
    }
    return store.get("n");
  }`;
  expect(await agent.run(script)).toBe(40);

  await at(second, "token", { token: tokens.refresh_token });
  await expect(agent.run("async () => 1")).rejects.toThrow();
  await agent.client.close();
});

it("offers no action that shares a page, as this origin would see a stranger's true address", async () => {
  network.route("untimed", (_, res) => res.writeHead(200, { "content-type": "text/html" }).end());
  for (let i = 0; i < 4; i++) await network.everywhere("/untimed");
  await expect
    .poll(() => network.api("GET", "Z/analytics/advice?filter=path=/untimed"))
    .toMatchObject([{ kind: "no_freshness_information", saves: { requests: 21 }, actions: [] }]);
});
