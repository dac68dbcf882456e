import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { startOrigin, startSelvedge, temporaryFolder } from "@selvedge/testing";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";

let edge;
const folder = temporaryFolder();
beforeAll(async () => {
  edge = await startSelvedge({ processes: ["analytics"] });
});
afterAll(() => Promise.all([edge.stop(), folder.remove()]));

const usePool = (pool) => edge.reload({ origin: undefined, origins: { default: pool } });
const ask = async (path = "/", init = {}) => (await fetch(edge.url + path, init)).text();
const states = async () =>
  (await edge.api("GET", "Z/origins")).result[0].servers.map(({ state }) => state);

async function named(name, port = 0) {
  const server = { seen: [], isSick: false };
  const origin = await startOrigin(async (req, res) => {
    if (req.url === "/healthz") return res.writeHead(server.isSick ? 500 : 200).end();
    server.seen.push(req.method + (await text(req)));
    if (req.url === "/crash") return req.socket.destroy();
    res.writeHead(req.url === `/busy-${name}` ? 503 : 200).end(name);
  }, port);
  onTestFinished(origin.close);
  return Object.assign(server, origin);
}

it("fails over in order, loses no GET, and goes back", async () => {
  const [first, second] = [await named("first"), await named("second")];
  await usePool({ urls: [first.url, second.url] });
  expect([await ask("/shared.css"), await ask("/busy-first")]).toEqual(["first", "second"]);

  const answers = [];
  const load = Array.from({ length: 8 }, async () => {
    while (answers.length < 200) {
      if (answers.push(await ask(`/page-${Math.random()}`)) === 60) await first.close();
    }
  });
  await Promise.all(load);
  expect(new Set(answers)).toEqual(new Set(["first", "second"]));
  expect(await ask("/shared.css")).toBe("first");
  await expect.poll(states).toEqual(["down", "up"]);

  await named("first", Number(new URL(first.url).port));
  await expect.poll(() => ask()).toBe("first");
  const query = "Z/analytics/http?by=originServer&metrics=requests,originMsAvg";
  const servers = async () =>
    (await edge.api("GET", query)).result.rows.map((row) => row.originServer);
  await expect.poll(servers).toEqual(expect.arrayContaining(["default/1", "default/2"]));
});

it("takes a POST to the next server only if the first never got it", async () => {
  const [first, second] = [await named("first"), await named("second")];
  await usePool({ urls: [first.url, second.url] });
  const post = { method: "POST", body: " once" };
  expect(await ask("/crash", post)).toContain("502");
  expect(await ask("/busy-first", post)).toBe("first");
  await first.close();
  expect(await ask("/", post)).toBe("second");
  expect([first.seen, second.seen]).toEqual([["POST once", "POST once"], ["POST once"]]);
});

it("follows active checks, and shows them in the health output", async () => {
  const [first, second] = [await named("first"), await named("second")];
  await usePool({
    urls: [first.url, second.url],
    health_check: { path: "/healthz", interval: 0.1 },
  });
  first.isSick = true;
  await expect.poll(() => ask()).toBe("second");
  expect(JSON.parse(await ask("/_edge/health")).origins).toMatchObject([
    { name: "default/1", state: "down" },
    { name: "default/2", state: "up", latency_ms: expect.any(Number) },
  ]);
  first.isSick = false;
  await expect.poll(() => ask()).toBe("first");
});

const echoHost = (req, res) => res.end(req.headers.host);

it("reaches a Unix socket, with the visitor's Host", async () => {
  const socket = join(folder.path, "app.sock");
  const server = createServer(echoHost).listen(socket);
  onTestFinished(() => server.close().closeAllConnections());
  await usePool({ urls: [`unix:${socket}`] });
  for (const method of ["GET", "POST"])
    expect(await ask("/", { method })).toBe(new URL(edge.url).host);
});

it("trusts a private CA only for the pool that names it", async () => {
  const [key, ca] = [join(folder.path, "key.pem"), join(folder.path, "ca.pem")];
  const options =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=app -addext subjectAltName=IP:127.0.0.1";
  execFileSync("openssl", [...options.split(" "), "-keyout", key, "-out", ca], { stdio: "ignore" });
  const server = createTlsServer({ key: readFileSync(key), cert: readFileSync(ca) }, echoHost);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const urls = [`https://127.0.0.1:${server.address().port}`];
  await usePool({ urls });
  expect(await ask()).toContain("502");
  await usePool({ urls, ca });
  for (const method of ["GET", "POST"])
    expect(await ask("/", { method })).toBe(new URL(edge.url).host);
});
