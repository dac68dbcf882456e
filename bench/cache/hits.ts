import assert from "node:assert/strict";
import { Agent, get, type IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { startBareWorker, startOrigin, startSelvedge } from "@selvedge/testing";
import { cpuMsOf, interleave, repeat } from "../measure.ts";
import { figure, section, target } from "../report.ts";

const ROUNDS = 7;
const WARM_UP_ROUNDS = 2;
const REQUESTS = 1500;
const CONCURRENCY = 16;
/** So few that they stay in the gateway's memory; with one for each request, none does. */
const POPULAR_FILES = 20;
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

  async function request(base: string, file: number): Promise<void> {
    const response = await new Promise<IncomingMessage>((resolve, reject) =>
      get(`${base}/assets/${file}.css`, { agent, headers: BROWSER }, resolve).on("error", reject),
    );
    assert.ok((await text(response)) === BODY, `A wrong body, with status ${response.statusCode}`);
  }
  const { edge, api, analytics } = selvedge.processes;
  const microseconds = (peer: "bare" | "selvedge", files: number) => async () => {
    const [url, pids] =
      peer === "bare" ? [bare.url, [bare.pid]] : [selvedge.url, [edge.pid, api.pid, analytics.pid]];
    const load = async () => {
      await repeat(REQUESTS, CONCURRENCY, (index) => request(url, index % files));
      await setTimeout(SETTLE_MS);
    };
    return ((await cpuMsOf(load, ...pids)) * 1000) / REQUESTS;
  };
  const contenders = {
    bare: microseconds("bare", REQUESTS),
    stored: microseconds("selvedge", REQUESTS),
    barePopular: microseconds("bare", POPULAR_FILES),
    popular: microseconds("selvedge", POPULAR_FILES),
  };

  try {
    for (const { url } of [bare, selvedge]) await repeat(REQUESTS, 4, (file) => request(url, file));
    await interleave(WARM_UP_ROUNDS, contenders);
    const cpu = await interleave(ROUNDS, contenders);
    assert.equal(originRequests, REQUESTS);
    const query = "metrics=requests&filter=cacheStatus=hit";
    const { result } = await selvedge.api("GET", `Z/analytics/http?${query}`);
    assert.equal(result.rows[0].requests, 2 * (WARM_UP_ROUNDS + ROUNDS) * REQUESTS);

    section(`CPU of a hit (${BODY.length} bytes), in the gateway, API and analytics together`);
    figure(`${REQUESTS} files: bare Cache API`, cpu.bare, "µs");
    figure(`${REQUESTS} files: scored and recorded`, cpu.stored, "µs");
    target("A hit from the Cache API, against a bare one", cpu.stored / cpu.bare, { atMost: 1.5 });
    figure(`${POPULAR_FILES} files: bare Cache API`, cpu.barePopular, "µs");
    figure(`${POPULAR_FILES} files: scored and recorded`, cpu.popular, "µs");
    target("A hit on a popular file, against a bare one", cpu.popular / cpu.barePopular, {
      atMost: 1.5,
    });
  } finally {
    agent.destroy();
    await Promise.all([selvedge.stop(), bare.stop(), origin.close()]);
  }
}
