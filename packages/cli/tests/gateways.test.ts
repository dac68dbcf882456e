import { Agent } from "node:http";
import { startOrigin, startSelvedge } from "@selvedge/testing";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { blocking, CUSTOM_RULES, send } from "./support.ts";

let origin;
let edge;
let version = 0;
let visits = 0;
const slow = Promise.withResolvers();

beforeAll(async () => {
  origin = await startOrigin(async (request, response) => {
    if (request.url === "/slow") await slow.promise;
    if (request.method === "PUT") version++;
    if (request.url.startsWith("/file")) response.setHeader("cache-control", "max-age=600");
    response.end(`${request.headers.host} ${version}`);
  });
  const config = { gateways: 2 };
  edge = await startSelvedge({ origin: origin.url, processes: ["analytics"], config });
});
afterAll(() => Promise.all([edge.stop(), origin.close()]));

function visit(path, options) {
  visits++;
  return send(edge.url + path, options);
}

/** Asks each gateway in turn, by freezing the others. */
async function visitEach(path) {
  const replies = [];
  for (const gateway of edge.gateways) {
    const others = edge.gateways.filter((each) => each !== gateway);
    for (const other of others) other.kill("SIGSTOP");
    replies.push(await visit(path));
    for (const other of others) other.kill("SIGCONT");
  }
  return replies;
}

const each = async (path, read) => (await visitEach(path)).map(read);
const cacheStatus = ({ headers }) => headers["cf-cache-status"];
const cachedEverywhere = (path) =>
  expect.poll(() => each(path, cacheStatus)).toEqual(["HIT", "HIT"]);
const metrics = (token = edge.token) =>
  send(`${edge.url}/_edge/metrics`, { headers: { authorization: `Bearer ${token}` } });

describe("in every gateway, once the call returns", () => {
  test("a rule is in force", async () => {
    for (const path of ["/a", "/b", "/c"]) {
      expect(await each(path, ({ status }) => status)).toEqual([200, 200]);
      await edge.api("PUT", CUSTOM_RULES, blocking(path));
      expect(await each(path, ({ status }) => status)).toEqual([403, 403]);
    }
  });

  test("a purge is in force", async () => {
    await cachedEverywhere("/file");
    version++;
    await edge.api("POST", "Z/purge_cache", { files: [`${edge.url}/file`] });
    expect(await each("/file", ({ text }) => text.split(" ")[1])).toEqual(["1", "1"]);
  });

  test("a PUT has made the stored copy obsolete", async () => {
    await cachedEverywhere("/file");
    await visit("/file", { method: "PUT" });
    expect(await each("/file", ({ text }) => text.split(" ")[1])).toEqual(["2", "2"]);
  });

  test("each of 60 purges at once is in force", async () => {
    const paths = Array.from({ length: 60 }, (_, index) => `/file-${index}`);
    for (const path of paths) await visitEach(path);
    version++;
    const purged = paths.map(async (path) => {
      const { status } = await edge.api("POST", "Z/purge_cache", { files: [edge.url + path] });
      return [status, (await visit(path)).text.split(" ")[1]];
    });
    expect(await Promise.all(purged)).toEqual(paths.map(() => [200, "3"]));
  });
});

test("a rate limit lets exactly its number through, in turn or all at once", async () => {
  const ratelimit = { characteristics: ["http.request.uri.path"], period: 600 };
  const rule = { action: "block", expression: 'starts_with(http.request.uri.path, "/limited")' };
  const rules = [{ ...rule, ratelimit: { ...ratelimit, requests_per_period: 5 } }];
  const made = await edge.api("PUT", "Z/rulesets/phases/http_ratelimit/entrypoint", { rules });
  expect(made.body.errors).toEqual([]);
  await edge.processes.counters.start();

  const statuses = [];
  for (let round = 0; round < 4; round++) {
    statuses.push(...(await each("/limited-1", ({ status }) => status)));
  }
  expect(statuses).toEqual([200, 200, 200, 200, 200, 429, 429, 429]);
  const burst = await Promise.all(Array.from({ length: 40 }, () => visit("/limited-2")));
  expect(burst.filter(({ status }) => status === 200)).toHaveLength(5);
});

test("a reload drops no request, and keeps the rate limits' counts", async () => {
  const before = edge.gateways;
  const pending = visit("/slow");
  const agent = new Agent({ keepAlive: true });
  let isReloading = true;
  const keepAsking = async (ask) => {
    while (isReloading) expect((await ask()).status).toBe(200);
  };
  const clients = Promise.all([
    ...[agent, agent, agent, false].map((agent) => keepAsking(() => visit("/page", { agent }))),
    keepAsking(() => edge.api("GET", "/zones")),
    keepAsking(() => edge.api("GET", "Z/analytics/http")),
  ]);
  const reloaded = edge.reload({ origin_host: "reloaded.example", gateways: 3 });
  await Promise.all([clients, reloaded.finally(() => (isReloading = false))]);
  agent.destroy();

  expect(await each("/page", ({ text }) => text)).toEqual(Array(3).fill("reloaded.example 3"));
  expect(await each("/limited-1", ({ status }) => status)).toEqual([429, 429, 429]);
  slow.resolve();
  expect((await pending).status).toBe(200);
  await Promise.all(before.map(({ closed }) => closed));
});

test("the analytics and the metrics count every request, of every gateway there has been", async () => {
  const recorded = async () =>
    (await edge.api("GET", "Z/analytics/http?metrics=requests")).result.rows[0].requests;
  await expect.poll(recorded).toBe(visits);

  const { text, headers } = await metrics();
  expect(headers["content-type"]).toContain("version=0.0.4");
  const samples = text.split("\n").filter((line) => line && !line.startsWith("#"));
  for (const line of samples) expect(line).toMatch(/^selvedge_\w+(\{.+\})? [\d.]+$/);
  const sum = (pattern) =>
    samples.reduce((total, line) => total + (pattern.test(line) ? +line.split(" ")[1] : 0), 0);
  expect(sum(/^selvedge_requests_total.*status="429"/)).toBe(3 + 35 + 3);
  expect(sum(/^selvedge_response_seconds_bucket.*Inf/)).toBe(sum(/^selvedge_requests_total/));
  expect(sum(/^selvedge_requests_total/)).toBeGreaterThan(visits);
  expect(samples).toContain("selvedge_gateways 3");
  expect(samples).toContain('selvedge_worker_up{worker="images"} 0');
});

test("the metrics need a token with analytics:read", async () => {
  expect((await metrics("wrong")).status).toBe(401);
  expect((await metrics(await edge.createToken("cache:write"))).status).toBe(403);
  expect((await metrics(await edge.createToken("analytics:read"))).status).toBe(200);
});
