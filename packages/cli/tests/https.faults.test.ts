import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { connect as connectHttp2 } from "node:http2";
import { request } from "node:https";
import { text } from "node:stream/consumers";
import { connect } from "node:tls";
import { startOrigin } from "@selvedge/testing";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { freePort } from "../src/runtime/address.ts";
import { install, send, TOKEN } from "./support.ts";

const LOOPBACK = "127.0.0.1";
const PATIENT = { timeout: 90_000, interval: 500 };
const anyPort = () => freePort({ host: LOOPBACK, port: 0 });

const origin = await startOrigin(({ url, headers }, response) =>
  response.end(JSON.stringify({ url, headers })),
);
afterAll(origin.close);

/** Writes `<name>.pem` and `<name>.key`, and gives the certificate. */
function selfSign(home, name) {
  const names = "subjectAltName=DNS:site.test,IP:127.0.0.1";
  const flags = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=${name}`;
  const files = ["-keyout", `${name}.key`, "-out", `${name}.pem`];
  const options = { cwd: home.path(), stdio: "ignore" };
  execFileSync("openssl", [...flags.split(" "), "-addext", names, ...files], options);
  return readFileSync(home.path(`${name}.pem`));
}

/** A client for which every name is loopback. */
function clientOf(port, ca) {
  return {
    get: (host, path, options = {}) => {
      const headers = { host, ...options.headers };
      const all = { ca, servername: host, ...options, headers };
      return send(`https://${LOOPBACK}:${port}`, { ...all, path }, request);
    },
    async certificate(servername) {
      const socket = connect({ host: LOOPBACK, port, ca, servername });
      await once(socket, "secureConnect");
      const certificate = socket.getPeerCertificate();
      socket.destroy();
      return certificate;
    },
  };
}

test("the owner's certificate: HTTP/2, a redirect, a true address, and renewal from the files", async () => {
  const [port, http_port] = [await anyPort(), await anyPort()];
  const tls = { certificate: "live.pem", key: "live.key", http_port };
  const home = install({ origin: origin.url, hosts: ["site.test"], port, tls });
  const ca = [selfSign(home, "live"), selfSign(home, "renewed")];
  const server = await home.start();
  const client = clientOf(port, ca);
  expect(server.url).toBe(`https://site.test:${port}`);

  const forged = {
    "x-forwarded-for": "192.0.2.1",
    "x-forwarded-proto": "http",
    "x-selvedge-peer": '{"clientIp":"192.0.2.1:1"}',
    connection: "x-selvedge-peer, x-forwarded-proto",
  };
  const target = "/a//b'[c]%2f%7e/d?q={^}'&s=a+b";
  const reply = await client.get("site.test", target, {
    headers: forged,
    localAddress: "127.0.0.5",
  });
  const seen = JSON.parse(reply.text);
  expect(seen.headers).toMatchObject({
    "x-forwarded-for": "127.0.0.5",
    "x-forwarded-proto": "https",
  });
  expect(reply.text).not.toContain("192.0.2.1");
  expect(seen.url).toBe(target);
  expect(reply.headers["alt-svc"]).toContain(`h3=":${port}"`);
  expect((await client.get("other.test", "/", { servername: "site.test" })).status).toBe(421);

  const session = connectHttp2(`https://${LOOPBACK}:${port}`, { ca, servername: "site.test" });
  onTestFinished(() => session.destroy());
  session.on("error", () => {});
  async function overHttp2(method, path, body?) {
    const head = { ":method": method, ":path": path, ":authority": "site.test" };
    const stream = session.request({ ...head, authorization: `Bearer ${TOKEN}` }).end(body);
    return text(stream);
  }
  const [zone] = JSON.parse(await overHttp2("GET", "/client/v4/zones")).result;
  const expression = 'ssl and ip.src eq 127.0.0.5 and http.request.version eq "HTTP/1.1"';
  const path = `/client/v4/zones/${zone.id}/rulesets/phases/http_request_firewall_custom/entrypoint`;
  const rules = JSON.stringify({ rules: [{ action: "block", expression }] });
  expect(JSON.parse(await overHttp2("PUT", path, rules)).errors).toEqual([]);
  const statusFrom = async (localAddress) =>
    (await client.get("site.test", "/", { localAddress, headers: forged })).status;
  expect([await statusFrom("127.0.0.5"), await statusFrom("127.0.0.6")]).toEqual([403, 200]);

  const plain = await send(`http://${LOOPBACK}:${http_port}/a?b`, {
    headers: { host: "site.test" },
  });
  expect([plain.status, plain.headers.location]).toEqual([308, `https://site.test:${port}/a?b`]);

  const subject = async () => (await client.certificate("site.test")).subject.CN;
  copyFileSync(home.path("renewed.pem"), home.path("live.pem"));
  await expect.poll(server.output, PATIENT).toContain("not a certificate and its key");
  expect(await subject()).toBe("live");
  writeFileSync(home.path("live.key"), `\ufeff${readFileSync(home.path("renewed.key"))}`);
  await expect.poll(subject, PATIENT).toBe("renewed");

  expect(await server.stop()).toBe(0);
  await expect(subject()).rejects.toThrow("ECONNREFUSED");
});

test("ACME: certificates come from pebble, for names below a wildcard too, and are renewed", async () => {
  const ports = [];
  for (let count = 0; count < 6; count++) ports.push(await anyPort());
  const [port, http_port, acme, management, dns, dnsManagement] = ports;
  const home = install({
    origin: origin.url,
    hosts: ["site.test", "*.site.test"],
    port,
    tls: {
      acme_email: "ops@site.test",
      acme_directory: `https://${LOOPBACK}:${acme}/dir`,
      acme_ca: "pebble.pem",
      http_port,
    },
  });
  const pebbleCa = selfSign(home, "pebble");
  const pebble = {
    listenAddress: `${LOOPBACK}:${acme}`,
    managementListenAddress: `${LOOPBACK}:${management}`,
    certificate: "pebble.pem",
    privateKey: "pebble.key",
    httpPort: http_port,
    tlsPort: port,
    certificateValidityPeriod: 45,
  };
  writeFileSync(home.path("pebble.json"), JSON.stringify({ pebble }));
  const run = (program, ...args) => {
    const env = { ...process.env, PEBBLE_VA_NOSLEEP: "1", PEBBLE_WFE_NONCEREJECT: "0" };
    const child = spawn(program, args, { cwd: home.path(), env, stdio: "ignore" });
    onTestFinished(() => child.kill());
  };
  // It answers every name with loopback, and serves no challenge itself.
  const dnsOnly = ["-http01=", "-https01=", "-tlsalpn01=", "-defaultIPv6="];
  const dnsFlags = [`-dns01=${LOOPBACK}:${dns}`, `-management=${LOOPBACK}:${dnsManagement}`];
  run("pebble-challtestsrv", ...dnsOnly, ...dnsFlags);
  run("pebble", "-config=pebble.json", `-dnsserver=${LOOPBACK}:${dns}`);
  const root = async () => (await clientOf(management, pebbleCa).get("site.test", "/roots/0")).text;
  await expect.poll(root, PATIENT).toContain("CERTIFICATE");

  const server = await home.start();
  const client = clientOf(port, await root());
  const status = async (host) => (await client.get(host, "/")).status;
  await expect.poll(() => status("site.test"), PATIENT).toBe(200);
  const serial = async () => (await client.certificate("site.test")).serialNumber;
  const first = await serial();
  expect(await status("shop.site.test")).toBe(200);
  await expect(status("other.test")).rejects.toThrow();
  await expect.poll(serial, PATIENT).not.toBe(first);
  expect(server.output()).toContain('"event":"tls.certified"');
  expect(server.output()).not.toContain("process.restarting");
});

test("a wrong [tls] is refused with its cause", async () => {
  const refusal = async (tls) => (await install({ tls }).cli("start")).stderr;
  expect(await refusal({ certificate: "a.pem" })).toContain("both certificate and key");
  expect(await refusal({ certificate: "a.pem", key: "a.key", http_port: 0 })).toContain("a.pem");
});
