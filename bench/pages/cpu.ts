import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { Agent, get, type IncomingMessage } from "node:http";
import { buffer } from "node:stream/consumers";
import { brotliDecompressSync } from "node:zlib";
import { PAGE_REWRITES } from "@selvedge/contract/speed";
import { sharedPath, startOrigin, startSelvedge } from "@selvedge/testing";
import { cpuMsOf, interleave, repeat } from "../measure.ts";
import { figure, section, target } from "../report.ts";

const PAGE_BYTES = 100_000;
const ROUNDS = 7;
const REQUESTS = 500;

/** Real prose in as many elements as a real page has, with a script and an image every 5 kB. */
async function pageWith(extras: (index: number) => string): Promise<string> {
  const lines = (await readFile(sharedPath("data/harmless-text/titles.txt"), "utf8")).split("\n");
  let page = "<!doctype html><html><head><title>Page</title></head><body>";
  for (let index = 0; page.length < PAGE_BYTES; index++) {
    page += `<li><a href="/posts/${index}">${lines[index]?.replaceAll("<", "&lt;")}</a></li>`;
    if (index % 50 === 0) page += extras(index);
  }
  return page;
}

export async function measureCpu(): Promise<void> {
  const photo = await readFile(sharedPath("data/images/photos/landscape-2mp.jpg"));
  const page = await pageWith(
    (index) => `<img src="/${index}.jpg"><script src="/${index}.js"></script>`,
  );
  const text = await pageWith(() => "");
  const origin = await startOrigin(({ url = "" }, response) => {
    const isPhoto = url.endsWith(".jpg");
    response.setHeader("content-type", isPhoto ? "image/jpeg" : "text/html");
    response.setHeader("cache-control", url === "/private" ? "private" : "max-age=3600");
    response.end(isPhoto ? photo : url === "/text" ? text : page);
  });
  const start = () => startSelvedge({ origin: origin.url, processes: ["analytics"] });
  const [plain, rewriting] = [await start(), await start()];
  const agent = new Agent({ keepAlive: true });
  const headers = { accept: "text/html", "accept-encoding": "br", "sec-fetch-dest": "document" };

  async function ask(url: string) {
    const [response] = (await once(get(url, { agent, headers }), "response")) as [IncomingMessage];
    return { headers: response.headers, body: await buffer(response) };
  }

  function contender(edge: typeof plain, path: string, status = "HIT", requests = REQUESTS) {
    const load = () =>
      repeat(requests, 8, async () => {
        assert.equal((await ask(edge.url + path)).headers["cf-cache-status"], status);
      });
    return async () => (1000 * (await cpuMsOf(load, edge.processes.edge.pid))) / requests;
  }

  try {
    for (const { id } of PAGE_REWRITES)
      await rewriting.api("PATCH", `Z/settings/${id}`, { value: "on" });
    for (const { url } of [plain, rewriting]) {
      for (const path of ["/", "/text"]) await repeat(REQUESTS, 1, () => ask(url + path));
    }
    const read = async (path: string) =>
      `${brotliDecompressSync((await ask(rewriting.url + path)).body)}`;
    assert.equal((await read("/")).split("srcset=").length, page.split("<img").length);
    assert.equal(await read("/text"), text);

    const cost = await interleave(ROUNDS, {
      hit: contender(plain, "/"),
      rewritten: contender(rewriting, "/"),
      unchanged: contender(rewriting, "/text"),
      passed: contender(plain, "/private", "BYPASS", 50),
      streamed: contender(rewriting, "/private", "BYPASS", 50),
    });
    section("The gateway's CPU for a page of 100 kB, sent as Brotli if it is stored");
    figure("a plain hit", cost.hit, "µs");
    target("a hit with the three rewrites", cost.rewritten / cost.hit, { atMost: 2 });
    figure("a hit in which they find nothing to change", cost.unchanged / cost.hit, "×");
    figure("a private page, passed on", cost.passed, "µs");
    figure("a private page, rewritten as it streams", cost.streamed, "µs");
  } finally {
    agent.destroy();
    await Promise.all([plain.stop(), rewriting.stop(), origin.close()]);
  }
}
