import { createHmac } from "node:crypto";
import { once } from "node:events";
import { request } from "node:http";
import { brotliCompressSync, constants } from "node:zlib";
import { runCli, startSelvedge, type TestSelvedge } from "@selvedge/testing";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from "vitest";

const GIB = 2 ** 30;
const TURN_SECRET = "turn-secret-for-tests";

let edge: TestSelvedge;
let clients = 0;
let address: string;

beforeAll(async () => {
  edge = await startSelvedge({
    processes: ["analytics"],
    config: {
      client_ip_header: "x-real-ip",
      speedtest: { turn: { server: "127.0.0.1:3478", secret_env: "TURN" } },
    },
    env: { TURN: TURN_SECRET },
  });
  await set("web_vitals", "on");
});
afterAll(() => edge.stop());
beforeEach(() => {
  address = `192.0.2.${++clients}`;
});

const set = (id: string, value: unknown) => edge.api("PATCH", `Z/settings/${id}`, { value });
const call = (path: string, init: RequestInit = {}) =>
  fetch(edge.url + path, { ...init, headers: { "x-real-ip": address, ...init.headers } });
const post = (path: string, body: BodyInit, headers = {}) =>
  call(path, { method: "POST", body, headers, duplex: "half" } as RequestInit);
const rows = async (query: string) => (await edge.api("GET", `Z/analytics/${query}`)).result.rows;

async function statusOf(answer: Promise<Response>): Promise<number> {
  const response = await answer;
  await response.body?.cancel();
  return response.status;
}

describe("downloads", () => {
  test.each([0, 1, 2 ** 20, 2 ** 20 + 1, 3_000_000])("gives exactly %i bytes", async (bytes) => {
    const response = await call(`/__down?bytes=${bytes}`);
    expect(response.headers.get("content-length")).toBe(String(bytes));
    expect(await response.bytes()).toHaveLength(bytes);
  });

  test("cannot be compressed, even with Brotli's widest window", async () => {
    const bytes = await (await call("/__down?bytes=20000000")).bytes();
    const params = { [constants.BROTLI_PARAM_QUALITY]: 3, [constants.BROTLI_PARAM_LGWIN]: 24 };
    expect(brotliCompressSync(bytes, { params }).length).toBeGreaterThan(bytes.length * 0.999);
  });

  test("carry timing and metadata, and invent no location", async () => {
    const headers = Object.fromEntries((await call("/__down")).headers);
    expect(headers).toMatchObject({
      "cache-control": "no-store, no-transform",
      "timing-allow-origin": "*",
      "cf-meta-ip": address,
    });
    expect(Number(headers["server-timing"]?.replace("cfRequestDuration;dur=", ""))).toBeGreaterThan(
      0.01,
    );
    expect(headers).not.toHaveProperty("cf-meta-colo");
  });

  test.each(["", "-1", "1.5", "1e3", "0x10", "ten", "1&bytes=2", GIB + 1])(
    "refuse bytes=%s",
    async (bytes) => {
      const response = await call(`/__down?bytes=${bytes}`);
      expect(response.status).toBe(400);
      expect((await response.json()).error).toContain(`from 0 to ${GIB}`);
    },
  );

  test("may be abandoned, at the largest size too", async () => {
    expect(await statusOf(call(`/__down?bytes=${GIB}`))).toBe(200);
    expect(await statusOf(call("/__down?bytes=1"))).toBe(200);
  });
});

describe("uploads", () => {
  test("are counted, with a declared length or without", async () => {
    const body = new Uint8Array(2_500_000);
    for (const each of [body, new Blob([body]).stream()]) {
      expect((await post("/__up", each)).headers.get("cf-meta-upload-bytes")).toBe("2500000");
    }
  });

  test("may be as large as the limit", async () => {
    const block = new Blob([new Uint8Array(2 ** 20)]);
    // Node keeps a copy of a body that it may have to send again after a redirect.
    const body = new Blob(Array(1024).fill(block));
    const response = await call("/__up", { method: "POST", body, redirect: "error", window: null });
    expect(response.headers.get("cf-meta-upload-bytes")).toBe(String(GIB));
  });

  test("past the limit are refused before the body is sent", async () => {
    const sending = request(`${edge.url}/__up`, {
      method: "POST",
      headers: { "content-length": GIB + 1 },
    });
    sending.on("error", () => {}).flushHeaders();
    const [response] = await once(sending, "response");
    sending.destroy();
    expect(response.statusCode).toBe(413);
  });

  test("name their method", async () => {
    const response = await call("/__up");
    expect([response.status, response.headers.get("allow")]).toEqual([405, "POST"]);
  });
});

test("LibreSpeed's endpoints answer", async () => {
  expect(await (await call("/_edge/speed/garbage.php?ckSize=2&r=0.5")).bytes()).toHaveLength(
    2 * 2 ** 20,
  );
  expect(await statusOf(call("/_edge/speed/garbage.php?ckSize=1025"))).toBe(400);
  expect(await statusOf(call("/_edge/speed/empty.php"))).toBe(200);
  expect(await statusOf(post("/_edge/speed/empty.php", "data"))).toBe(200);
  expect(await (await call("/_edge/speed/getIP.php?isp=true")).json()).toEqual({
    processedString: address,
    rawIspInfo: "",
  });
  const preflight = await call("/_edge/speed/empty.php", {
    method: "OPTIONS",
    headers: { "access-control-request-headers": "content-encoding" },
  });
  expect(preflight.headers.get("access-control-allow-headers")).toBe("content-encoding");
});

test("the metadata has a TURN credential that expires, and not the secret", async () => {
  const text = await (await call("/_edge/speed/meta")).text();
  const { username, credential } = JSON.parse(text).turn;
  expect(credential).toBe(createHmac("sha1", TURN_SECRET).update(username).digest("base64"));
  expect(Number.parseInt(username, 10) * 1000).toBeLessThan(Date.now() + 300_000);
  expect(text).not.toContain(TURN_SECRET);
});

describe("the budget", () => {
  beforeEach(() => set("speed_test_budget", 1));
  afterEach(() => set("speed_test_budget", 20_000));

  test("covers both directions, to the byte, for each address", async () => {
    expect(await statusOf(call("/__down?bytes=600000"))).toBe(200);
    expect((await (await call("/_edge/speed/meta")).json()).remainingBytes).toBe(400_000);
    expect(await statusOf(post("/__up", new Uint8Array(400_000)))).toBe(200);
    const refused = await call("/__down?bytes=1", { headers: { "x-selvedge-speed-budget": "0" } });
    expect(refused.status).toBe(429);
    expect(Number(refused.headers.get("retry-after"))).toBeGreaterThan(0);
    expect(await statusOf(post("/__up", new Blob(["chunked"]).stream()))).toBe(429);
    expect(await statusOf(call("/__down?bytes=0"))).toBe(200);
    address = "198.51.100.1";
    expect(await statusOf(call("/__down?bytes=1"))).toBe(200);
  });

  test("is shared within an IPv6 /64", async () => {
    const statuses = [];
    for (address of ["2001:db8::1", "2001:0db8:0:0:ffff::2", "2001:db8:0:1::1"]) {
      statuses.push(await statusOf(call("/__down?bytes=1000000")));
    }
    expect(statuses).toEqual([200, 429, 200]);
  });

  test("can be removed", async () => {
    await set("speed_test_budget", 0);
    expect(await statusOf(call("/__down?bytes=5000000"))).toBe(200);
  });

  test("stops the CLI with a reason", async () => {
    expect(await runCli(["speed", edge.url])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("data budget"),
    });
  });
});

test("the owner can turn the test off", async () => {
  await set("speed_test", "off");
  const [status, cli] = [
    await statusOf(call("/__down?bytes=1")),
    await runCli(["speed", edge.url]),
  ];
  await set("speed_test", "on");
  expect(status).toBe(403);
  expect(cli.stderr).toContain("turned the speed test off");
});

test("the CLI measures, and its result is stored without an address", async () => {
  const { code, stdout, stderr } = await runCli(["speed", edge.url, "--json", "--max-data", "60"]);
  expect(code).toBe(0);
  expect(stderr).toContain("download 0.1 MB");
  const report = JSON.parse(stdout);
  expect(report.latency.idle).toHaveLength(20);
  const moved = [...report.download, ...report.upload].reduce((sum, { bytes }) => sum + bytes, 0);
  expect(moved).toBeGreaterThan(1e6);
  expect(moved).toBeLessThanOrEqual(60e6);

  const [stored] = await rows("speed/events?filter=client=cli");
  expect(stored.latencyMs).toBeCloseTo(report.summary.latencyMs, 1);
  expect(JSON.stringify(stored)).not.toContain("127.0.0.1");
});

describe("reports", () => {
  const vitals = (changes: object = {}) =>
    JSON.stringify({ version: 1, path: "/", lcp: 900, ...changes });

  test.each([
    ["not JSON", "{"],
    ["another version", vitals({ version: 2 })],
    ["no metric", vitals({ lcp: undefined })],
    ["a negative time", vitals({ lcp: -1 })],
    ["an endless time", vitals({ lcp: 600_001 })],
    ["an endless shift", vitals({ cls: 100.1 })],
    ["a query", vitals({ path: "/?key=1" })],
    ["an unknown status", vitals({ cacheStatus: "warm" })],
  ])("with %s are refused", async (_, body) => {
    expect(await statusOf(post("/_edge/vitals", body))).toBe(400);
  });

  test("may hold the greatest values", async () => {
    expect(await statusOf(post("/_edge/vitals", vitals({ lcp: 600_000, cls: 100 })))).toBe(204);
  });

  test("are limited in size and to the site's own pages", async () => {
    expect(await statusOf(post("/_edge/vitals", vitals().padEnd(4096)))).toBe(204);
    expect(await statusOf(post("/_edge/vitals", vitals().padEnd(4097)))).toBe(413);
    expect(
      await statusOf(post("/_edge/vitals", vitals(), { "sec-fetch-site": "cross-site" })),
    ).toBe(403);
  });

  test.each([
    ["/_edge/vitals", vitals({ path: "/limit" }), 300],
    ["/_edge/speed/results", JSON.stringify({ version: 1, client: "browser", latencyMs: 9 }), 20],
  ])("to %s are limited in rate", async (path, body, limit) => {
    const statuses = await Promise.all(
      Array.from({ length: limit + 1 }, () => statusOf(post(path, body))),
    );
    expect(statuses.filter((status) => status !== 204)).toEqual([429]);
  });

  test("survive a clean stop", async () => {
    await post("/_edge/vitals", vitals({ path: "/last" }));
    await edge.restart();
    expect(await rows("vitals?filter=path=/last&metrics=reports")).toEqual([{ reports: 1 }]);
  });

  test("show what a miss costs", async () => {
    for (const [cacheStatus, lcp] of [
      ["hit", 800],
      ["miss", 5000],
    ]) {
      await post("/_edge/vitals", vitals({ path: "/cost", cacheStatus, lcp }));
    }
    const query = "vitals?filter=path=/cost&by=cacheStatus&metrics=lcpPoor,lcpGood";
    await expect
      .poll(() => rows(query), { timeout: 20_000 })
      .toEqual([
        { cacheStatus: "miss", lcpPoor: 1, lcpGood: 0 },
        { cacheStatus: "hit", lcpPoor: 0, lcpGood: 1 },
      ]);
  });
});

test("none of this reaches the cache analytics", async () => {
  await statusOf(call("/__down?bytes=10"));
  await statusOf(call("/page"));
  await expect
    .poll(() => rows("http?by=path&metrics=requests"), { timeout: 20_000 })
    .toEqual([{ path: "/page", requests: 1 }]);
});
