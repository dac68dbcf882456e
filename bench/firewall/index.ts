import assert from "node:assert/strict";
import { Agent, get } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { seededRandom, startOrigin, startSelvedge, type TestSelvedge } from "@selvedge/testing";
import { cpuMsOf, median, repeat } from "../measure.ts";
import { figure, section, target } from "../report.ts";
import { RULES } from "./rules.ts";

const ROUNDS = 9;
const WARM_UP_ROUNDS = 3;
const REQUESTS = 2000;
/** So few that they stay in the gateway's memory; with one for each request, none does. */
const POPULAR_FILES = 20;
/** Longer than the recorder holds a batch, so that writing it is counted. */
const SETTLE_MS = 1200;
const BODY = "x".repeat(10_000);

const random = seededRandom(1);
const agent = new Agent({ keepAlive: true });
const origin = await startOrigin((_, response) => {
  response.writeHead(200, { "content-type": "text/css", "cache-control": "max-age=3600" });
  response.end(BODY);
});

const token = () => random().toString(36).slice(2);

function browserHeaders() {
  return {
    "user-agent":
      "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36",
    accept: "text/css,*/*;q=0.1",
    "accept-language": "en-GB,en;q=0.9",
    referer: "https://shop.example.com/products/linen-shirt",
    cookie: `session=${token()}${token()}${token()}; visitor=${token()}; theme=dark`,
  };
}

/** Gives the status, or for a 200 the cache's status. */
function request(edge: TestSelvedge, path: string): Promise<unknown> {
  return new Promise((resolve, reject) => {
    get(edge.url + path, { agent, headers: browserHeaders() }, async (response) => {
      const isFile = (await text(response)) === BODY;
      resolve(isFile ? response.headers["cf-cache-status"] : response.statusCode);
    }).on("error", reject);
  });
}

const fileAt = (index: number) => `/assets/styles/part-${index}.css?v=2026`;

async function microsecondsPerHit(edge: TestSelvedge, files: number): Promise<number> {
  const load = async () => {
    await repeat(REQUESTS, 8, async (index) => {
      assert.equal(await request(edge, fileAt(index % files)), "HIT");
    });
    await setTimeout(SETTLE_MS);
  };
  const { edge: gateway, api, analytics } = edge.processes;
  return (1000 * (await cpuMsOf(load, gateway.pid, api.pid, analytics.pid))) / REQUESTS;
}

async function start(logThreshold: number, rules: object[]): Promise<TestSelvedge> {
  const edge = await startSelvedge({ origin: origin.url, processes: ["analytics"] });
  await edge.api("PATCH", "Z/settings/attack_log_threshold", { value: logThreshold });
  await edge.api("PUT", "Z/rulesets/phases/http_request_firewall_custom/entrypoint", { rules });
  await repeat(REQUESTS, 8, (index) => request(edge, fileAt(index)));
  return edge;
}

const bare = await start(0, []);
const guarded = await start(20, RULES);

/** Loads both edges at the same time, so that both meet the same noise. */
async function compare(title: string, files: number): Promise<void> {
  const rounds = [];
  for (let round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
    const pair = await Promise.all([
      microsecondsPerHit(bare, files),
      microsecondsPerHit(guarded, files),
    ]);
    if (round >= 0) rounds.push(pair);
  }
  section(title);
  figure("no scoring, no rules", median(rounds.map(([without]) => without)), "µs");
  figure("scoring and 50 rules", median(rounds.map(([, guarding]) => guarding)), "µs");
  const ratio = median(rounds.map(([without, guarding]) => guarding / without));
  target("added by scoring and 50 rules", 100 * (ratio - 1), { atMost: 10 }, "%");
}

try {
  assert.equal(RULES.length, 50);
  for (const path of ["/a?q=%3Cscript%3Ealert(1)%3C/script%3E", "/a?action=purge-1"]) {
    assert.equal(await request(guarded, path), 403, "the first and the last rule must act");
    assert.notEqual(await request(bare, path), 403);
  }
  await compare("CPU of a recorded hit of 10 kB, from the Cache API", REQUESTS);
  await compare("CPU of a recorded hit of 10 kB, from the gateway's memory", POPULAR_FILES);
} finally {
  agent.destroy();
  await Promise.all([bare.stop(), guarded.stop(), origin.close()]);
}
