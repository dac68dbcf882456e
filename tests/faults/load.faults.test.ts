import { setTimeout as sleep } from "node:timers/promises";
import { seededRandom, startSelvedge } from "@selvedge/testing";
import { expect, onTestFinished, test } from "vitest";
import { residentMb } from "../../bench/measure.ts";
import { connectAgent } from "../../workers/mcp/tests/agent.ts";
import { randomHash, recordedRequests, startSite } from "./site.ts";

const SECONDS = Number(process.env.LOAD_SECONDS ?? 300);
const VISITORS = 8;

test("mixed load gives no 5xx, flat memory and exact analytics", async () => {
  const site = await startSite();
  const config = { client_ip_header: "x-real-ip", gateways: 2 };
  const edge = await startSelvedge({ origin: site.url, config });
  onTestFinished(() => Promise.all([edge.stop(), site.close()]));
  await edge.api("PATCH", "Z/settings/web_vitals", { value: "on" });
  await edge.api("PUT", "Z/hash_lists/known", {});
  const rules = (phase, rule) =>
    edge.api("PUT", `Z/rulesets/phases/${phase}/entrypoint`, {
      rules: [{ action: "block", ...rule }],
    });
  await rules("http_request_firewall_custom", {
    expression: 'http.request.uri.path eq "/blocked"',
  });
  await rules("http_ratelimit", {
    expression: 'http.request.method eq "POST"',
    ratelimit: { characteristics: ["ip.src"], period: 10, requests_per_period: 2 },
  });
  const agent = await connectAgent(edge.url, edge.token);

  const random = seededRandom(9);
  const pick = (count) => Math.floor(random() * count);
  const end = Date.now() + SECONDS * 1000;
  const statuses = {};
  const count = (status) => (statuses[status] = (statuses[status] ?? 0) + 1);
  let visits = 0;

  const VISITS = [
    [50, () => [`/page/${pick(200)}`]],
    [15, () => [`/brief/${pick(20)}`]],
    [10, () => ["/private"]],
    [
      10,
      () => ["/private", { method: "POST", body: new URLSearchParams({ q: `word ${pick(1e6)}` }) }],
    ],
    [5, () => [`/missing/${pick(1e6)}`]],
    [4, () => ["/blocked"]],
    [5, () => [`/cdn-cgi/image/width=${20 + pick(400)},format=webp/photo/${pick(5)}`]],
    [1, () => [`/large/${pick(5)}`]],
  ].flatMap(([percent, visit]) => Array(percent).fill(visit));

  async function visitor() {
    while (Date.now() < end) {
      const [path, init] = VISITS[pick(VISITS.length)]();
      const headers = { "x-real-ip": `192.0.2.${pick(20)}` };
      const response = await fetch(edge.url + path, { ...init, headers });
      await response.arrayBuffer();
      count(response.status);
      visits++;
    }
  }

  async function operator() {
    while (Date.now() < end) {
      const hash = randomHash(random);
      const text = { headers: { "content-type": "text/plain" } };
      const replies = [
        await edge.api("POST", "Z/hash_lists/known/hashes", hash, text),
        await edge.api("POST", "Z/hash_lists/known/match", { hashes: [hash] }),
        await edge.api("POST", "Z/purge_cache", { files: [`${edge.url}/page/${pick(200)}`] }),
        await edge.api("GET", "Z/analytics/http?by=cacheStatus"),
      ];
      expect(replies.map(({ status }) => status)).toEqual([200, 200, 200, 200]);
      expect(await agent.run('(await api.request({ method: "GET", path: "/zones" })).status')).toBe(
        200,
      );
      expect(await (await fetch(`${edge.url}/__down?bytes=1000000`)).bytes()).toHaveLength(1e6);
      await sleep(300);
    }
  }

  await edge.processes.counters.start();
  // The supervisor runs in this process, beside the visitors.
  const processes = { ...edge.processes, edge2: edge.gateways[1], cli: process };
  const pids = Object.values(processes).map(({ pid }) => pid);
  const memory = [];
  async function gauge() {
    while (Date.now() < end) {
      memory.push(pids.map(residentMb));
      await sleep(1_000);
    }
  }

  await Promise.all([...Array.from({ length: VISITORS }, visitor), operator(), gauge()]);

  // The lowest reading of a stretch is what garbage collection could not free.
  const fifths = Object.keys(processes).map((name, process) => {
    const stretches = Object.groupBy(memory, (_, second) =>
      Math.floor((second * 5) / memory.length),
    );
    return [
      name,
      Object.values(stretches).map((rows) =>
        Math.round(Math.min(...rows.map((row) => row[process]))),
      ),
    ];
  });
  console.log({ visits, statuses, lowestMbInEachFifth: Object.fromEntries(fifths) });

  expect(Object.keys(statuses)).toEqual(["200", "403", "404", "429"]);
  await expect.poll(() => recordedRequests(edge)).toBe(visits);
  expect(edge.logs.filter((line) => /"level":"error"|process.restarting/.test(line))).toEqual([]);
  for (const [name, lowest] of fifths) {
    expect(lowest[4], name).toBeLessThan(Math.max(...lowest.slice(0, 3)) * 1.25 + 50);
  }
});
