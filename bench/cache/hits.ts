import assert from "node:assert/strict";
import { Agent, get, type IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { startOrigin, startSelvedge } from "@selvedge/testing";
import { startBareWorker } from "../bare-worker.ts";
import { cpuMsOf, interleave, repeat } from "../measure.ts";
import { figure, section, target } from "../report.ts";

const ROUNDS = 7;
const REQUESTS = 1500;
const CONCURRENCY = 16;
const FILES = 50;
/** Longer than the recorder holds a batch, so that writing it is counted. */
const SETTLE_MS = 1200;
const BODY = "a { color: red }\n".repeat(600);

const BROWSER = {
  accept: "text/css,*/*;q=0.1",
  "accept-encoding": "gzip, deflate, br, zstd",
  "accept-language": "en-GB,en;q=0.9",
  cookie: "theme=dark; _ga=GA1.1.1234567890.1700000000",
  referer: "https://www.example.com/",
  "user-agent":
    "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36",
};

const HEADERS = { "cache-control": "max-age=3600", "content-type": "text/css", etag: '"1"' };

const BARE_CACHE = `export default {
  async fetch(request) {
    const hit = await caches.default.match(request);
    if (hit) return hit;
    await caches.default.put(request, new Response(${JSON.stringify(BODY)}, { headers: ${JSON.stringify(HEADERS)} }));
    return caches.default.match(request);
  },
};`;

/** The CPU of a hit that passes the whole gateway and is recorded, against the Cache API alone. */
export async function measureHits(): Promise<void> {
  let originRequests = 0;
  const origin = await startOrigin((_, response) => {
    originRequests++;
    response.writeHead(200, { ...HEADERS, "content-length": BODY.length }).end(BODY);
  });
  const selvedge = await startSelvedge({ origin: origin.url, processes: ["analytics"] });
  const bare = await startBareWorker(BARE_CACHE);
  const agent = new Agent({ keepAlive: true });

  async function request(base: string, index: number): Promise<void> {
    const response = await new Promise<IncomingMessage>((resolve, reject) =>
      get(`${base}/assets/${index % FILES}.css`, { agent, headers: BROWSER }, resolve).on(
        "error",
        reject,
      ),
    );
    assert.ok((await text(response)) === BODY, `A wrong body, with status ${response.statusCode}`);
  }
  const microseconds = (base: string, pids: (number | undefined)[]) => async () => {
    const load = () => repeat(REQUESTS, CONCURRENCY, (index) => request(base, index));
    return (
      ((await cpuMsOf(() => load().then(() => setTimeout(SETTLE_MS)), ...pids)) * 1000) / REQUESTS
    );
  };
  const contenders = {
    bare: microseconds(bare.url, [bare.pid]),
    recorded: microseconds(
      selvedge.url,
      Object.values(selvedge.processes).map(({ pid }) => pid),
    ),
  };

  try {
    for (const { url } of [bare, selvedge]) await repeat(FILES, 1, (index) => request(url, index));
    await interleave(2, contenders);
    const cpu = await interleave(ROUNDS, contenders);
    assert.equal(originRequests, FILES);
    const { result } = await selvedge.api(
      "GET",
      "Z/analytics/http?metrics=requests&filter=cacheStatus=hit",
    );
    assert.equal(result.rows[0].requests, (ROUNDS + 2) * REQUESTS);

    section(`Cache hits (${BODY.length} bytes, ${CONCURRENCY} connections)`);
    figure("CPU of a bare Cache API hit", cpu.bare, "µs");
    figure("CPU of a recorded hit, gateway and analytics together", cpu.recorded, "µs");
    target("Recorded hit against bare hit", cpu.recorded / cpu.bare, { atMost: 1.5 });
  } finally {
    agent.destroy();
    await Promise.all([selvedge.stop(), bare.stop(), origin.close()]);
  }
}
