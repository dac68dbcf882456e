import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { createServer } from "node:https";
import { runCli, startOrigin, startSelvedge } from "@selvedge/testing";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";

const doctor = (url, token) => runCli(["doctor", "--url", url], { env: { SELVEDGE_TOKEN: token } });
const linesOf = (verdict, { stdout }) =>
  stdout.split("\n").filter((line) => line.startsWith(verdict));

let edge;
beforeAll(async () => {
  edge = await startSelvedge();
});
afterAll(() => edge.stop());

async function serve(handler) {
  const server = await startOrigin(handler);
  onTestFinished(server.close);
  return server.url;
}

test("passes a sound install on every check", async () => {
  const result = await doctor(edge.url, edge.token);
  expect(
    linesOf("ok", result).map((line) => line.split(/ +/)[1]),
    result.stdout,
  ).toEqual("workers origin cache purge images sandbox clocks".split(" "));
  expect(result.code).toBe(0);
});

test("needs a token, and sends it to nothing but a Selvedge", async () => {
  expect((await doctor(edge.url, "wrong")).stdout).toMatch(/^fault .*valid token/);
  expect((await fetch(`${edge.url}/_edge/checkup`)).status).toBe(401);

  const seen = [];
  const other = await serve((req, res) => res.end(String(seen.push(req.headers.authorization))));
  const { code, stdout } = await doctor(other, edge.token);
  expect([code, seen]).toEqual([1, [undefined]]);
  expect(stdout).toContain("not as Selvedge");
});

test("names each fault of the origins, the Workers, the purge and the clocks", async () => {
  const flags = "req -x509 -newkey ed25519 -nodes -subj /CN=localhost -keyout - -out -";
  const pem = execFileSync("openssl", flags.split(" "), { stdio: "pipe" });
  const untrusted = createServer({ key: pem, cert: pem }).listen(0, "127.0.0.1");
  await once(untrusted, "listening");
  onTestFinished(() => void untrusted.close());
  const late = new Date(Date.now() - 3_600_000).toUTCString();
  const urls = [
    `https://127.0.0.1:${untrusted.address().port}`,
    await serve((req) => req.socket.destroy()),
    await serve((_, res) => res.writeHead(400).end()),
    await serve((req, res) =>
      res.writeHead(301, { location: `http://${req.headers.host}/` }).end(),
    ),
    await serve((_, res) => res.writeHead(302, { location: "/en/", date: late }).end()),
  ];
  await edge.reload({ origins: { others: { urls } } });
  await Promise.all([edge.processes.images.stop(), edge.processes.mcp.stop()]);
  const losesPurges = await serve((req, res) => {
    if (req.url.endsWith("purge_cache")) return res.end('{"success": true}');
    const onward = request(edge.url + req.url, { method: req.method, headers: req.headers });
    req.pipe(onward).on("response", (got) => got.pipe(res.writeHead(got.statusCode, got.headers)));
  });

  const result = await doctor(losesPurges, edge.token);
  expect(linesOf("fault", result), result.stdout).toEqual(
    [
      /workers .*images/,
      /origin .*self-signed certificate/,
      /origin .*cannot be reached/,
      /origin .*answers 400 to \/ with Host: 127/,
      /origin .*redirects to that same page/,
      /purge .*still there/,
      /images/,
      /sandbox/,
      /clocks .* 3\d{3} s behind/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  expect(result.code).toBe(1);
}, 120_000);
