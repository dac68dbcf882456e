import assert from "node:assert/strict";
import { Agent, get } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { seededRandom, startOrigin, startSelvedge, type TestSelvedge } from "@selvedge/testing";
import { cpuMsOf, median, repeat } from "./measure.ts";
import { figure, section, target } from "./report.ts";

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
export function request(edge: TestSelvedge, path: string): Promise<unknown> {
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

interface Comparison {
  /** What the second edge has that the first lacks, such as "100 rules". */
  name: string;
  prepareBare?(edge: TestSelvedge): Promise<unknown>;
  prepare(edge: TestSelvedge): Promise<unknown>;
  /** Asserts that it acts. */
  check(edge: TestSelvedge, bare: TestSelvedge): Promise<void>;
}

/** Measures what a feature adds to the CPU of a hit, which should be 10% at most. */
export async function compareHits({ name, prepareBare, prepare, check }: Comparison) {
  const start = () => startSelvedge({ origin: origin.url, processes: ["analytics"] });
  const edges = [await start(), await start()] as const;
  const [bare, full] = edges;
  try {
    await Promise.all([prepareBare?.(bare), prepare(full)]);
    await check(full, bare);
    for (const edge of edges) await repeat(REQUESTS, 8, (index) => request(edge, fileAt(index)));
    for (const [source, files] of [
      ["the store", REQUESTS],
      ["the gateway's memory", POPULAR_FILES],
    ] as const) {
      // Both are loaded at the same time, so that both meet the same noise.
      const rounds = [];
      for (let round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
        const pair = await Promise.all([
          microsecondsPerHit(bare, files),
          microsecondsPerHit(full, files),
        ]);
        if (round >= 0) rounds.push(pair);
      }
      section(`CPU of a recorded hit of 10 kB, from ${source}`);
      figure(`without ${name}`, median(rounds.map(([without]) => without)), "µs");
      figure(`with ${name}`, median(rounds.map(([, including]) => including)), "µs");
      const ratio = median(rounds.map(([without, including]) => including / without));
      target(`added by ${name}`, 100 * (ratio - 1), { atMost: 10 }, "%");
    }
  } finally {
    agent.destroy();
    await Promise.all([bare.stop(), full.stop(), origin.close()]);
  }
}
