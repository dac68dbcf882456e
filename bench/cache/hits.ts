import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { startBareWorker, startOrigin, startSelvedge } from "@selvedge/testing";
import { cpuMsOf, interleave, repeat } from "../measure.ts";
import { figure, section, target } from "../report.ts";
import { BROWSER, load } from "./load.ts";
import { startNginx } from "./nginx.ts";

const ROUNDS = 5;
const SECONDS = 2;
const POPULAR_FILES = 20;
/** Three times what the memory tier holds, and read in turn, so that each comes from the disk. */
const MANY_FILES = 10_000;
/** Longer than the recorder holds a batch, so that sending it is counted. */
const SETTLE_MS = 500;
const BODY = "a { color: red }\n".repeat(600);

/** A picture is served as it is stored; a style sheet is served from its Brotli copy. */
const TYPES = { png: "image/png", css: "text/css" };
const headersOf = (type: string) => ({
  "cache-control": "max-age=3600",
  "content-type": type,
  etag: '"1"',
});

const BARE = `const body = new TextEncoder().encode(${JSON.stringify(BODY)});
export default { fetch: () => new Response(body, { headers: ${JSON.stringify(headersOf(TYPES.png))} }) };`;

/** One process serves as many hits a second as its CPU time for each allows. */
export async function measureHits(): Promise<void> {
  let originRequests = 0;
  const origin = await startOrigin(({ url }, response) => {
    originRequests++;
    const type = url?.endsWith(".css") ? TYPES.css : TYPES.png;
    response.writeHead(200, { ...headersOf(type), "content-length": BODY.length }).end(BODY);
  });
  const selvedge = await startSelvedge({ origin: origin.url, processes: ["analytics"] });
  const bare = await startBareWorker(BARE);
  await using nginx = await startNginx(origin.url);
  const gateway = { url: selvedge.url, pid: selvedge.processes.edge.pid };

  type Server = { url: string; pid: number | undefined };
  const check = ({ url }: Server, files: number, extension: string) =>
    repeat(files, 8, async (file) => {
      const response = await fetch(`${url}/assets/${file}.${extension}`, { headers: BROWSER });
      assert.ok((await response.text()) === BODY, `A wrong body, with status ${response.status}`);
    });
  const microseconds = ({ url, pid }: Server, files: number, extension = "png") => {
    return async () => {
      let requests = 0;
      const cpuMs = await cpuMsOf(async () => {
        requests = await load(url, { files, extension, seconds: SECONDS });
        await setTimeout(SETTLE_MS);
      }, pid);
      return (cpuMs * 1000) / requests;
    };
  };
  const contenders = {
    bare: microseconds(bare, POPULAR_FILES),
    nginxPopular: microseconds(nginx, POPULAR_FILES),
    nginxMany: microseconds(nginx, MANY_FILES),
    popular: microseconds(gateway, POPULAR_FILES),
    text: microseconds(gateway, POPULAR_FILES, "css"),
    many: microseconds(gateway, MANY_FILES),
  };

  try {
    originRequests = 0;
    for (const server of [nginx, gateway]) await check(server, MANY_FILES, "png");
    await check(gateway, POPULAR_FILES, "css");
    await interleave(1, contenders);
    const cpu = await interleave(ROUNDS, contenders);
    await check(gateway, MANY_FILES / 10, "png");
    assert.equal(originRequests, 2 * MANY_FILES + POPULAR_FILES);
    const query = "metrics=requests&filter=cacheStatus=hit";
    assert.ok((await selvedge.api("GET", `Z/analytics/http?${query}`)).result.rows[0].requests > 0);

    section(`CPU of a hit (${BODY.length} bytes) in one process, with scoring and recording on`);
    figure("A bare Worker, from memory", cpu.bare, "µs");
    for (const [name, own, peer, atLeast] of [
      [`${POPULAR_FILES} popular files`, cpu.popular, cpu.nginxPopular, 0.6],
      [`${MANY_FILES} files in turn`, cpu.many, cpu.nginxMany, 0.3],
    ] as const) {
      figure(name, own, "µs");
      figure(`${name}: rate against nginx's`, peer / own, "×");
      target(`${name}: rate against the bare Worker's`, cpu.bare / own, { atLeast });
    }
    figure(`${POPULAR_FILES} popular style sheets, as Brotli`, cpu.text, "µs");
  } finally {
    await Promise.all([selvedge.stop(), bare.stop(), origin.close()]);
  }
}
