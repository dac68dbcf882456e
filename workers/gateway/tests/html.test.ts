import type { OutgoingHttpHeaders, RequestListener } from "node:http";
import { PassThrough } from "node:stream";
import {
  brotliCompressSync,
  constants,
  createBrotliCompress,
  createGzip,
  gzipSync,
} from "node:zlib";
import { startOrigin, startSelvedge, type TestOrigin, type TestSelvedge } from "@selvedge/testing";
import { afterAll, beforeAll, expect, test } from "vitest";

const TAG = '<script async src="/_edge/vitals.js"></script>';
const PAGE = "<!doctype html><html><head><title>Café</title></head><body><p>Hi</p></body></html>";
const WITH_BEACON = PAGE.replace("</head>", `${TAG}</head>`);

const routes = new Map<string | undefined, RequestListener>();
let origin: TestOrigin;
let edge: TestSelvedge;

const setBeacon = (value: string) => edge.api("PATCH", "Z/settings/web_vitals", { value });

beforeAll(async () => {
  origin = await startOrigin((request, response) => routes.get(request.url)?.(request, response));
  edge = await startSelvedge({ origin: origin.url, processes: [] });
  await setBeacon("on");
});
afterAll(() => Promise.all([edge.stop(), origin.close()]));

function route(listener: RequestListener): string {
  const path = `/page-${routes.size}`;
  routes.set(path, listener);
  return edge.url + path;
}

function page(body: string | Buffer, headers: OutgoingHttpHeaders = {}, status = 200): string {
  const length = Buffer.byteLength(body);
  return route((_, response) =>
    response
      .writeHead(status, { "content-type": "text/html", "content-length": length, ...headers })
      .end(body),
  );
}

const textOf = async (url: string) => (await fetch(url)).text();

test.each([
  [PAGE, WITH_BEACON],
  ["<HTML><HEAD></HEAD></HTML>", `<HTML><HEAD>${TAG}</HEAD></HTML>`],
  ["<head><title>x</title><body>y</body>", `<head><title>x</title>${TAG}<body>y</body>`],
  ["<!doctype html><p>No head", `<!doctype html><p>No head${TAG}`],
  ["<head><!-- </head> --></head>", `<head><!-- </head> -->${TAG}</head>`],
  ["<li>A fragment</li>", "<li>A fragment</li>"],
  ["", ""],
])("puts the beacon once into %s", async (body, expected) => {
  expect(await textOf(page(body))).toBe(expected);
});

test.each([
  ["gzip", gzipSync],
  ["br", brotliCompressSync],
])("keeps %s, from the origin and from the cache", async (coding, compress) => {
  const text = "<p>Enough to be worth compressing".repeat(20);
  const url = page(compress(PAGE + text), {
    "content-encoding": coding,
    "cache-control": "max-age=600",
    vary: "accept-encoding",
  });
  const visit = async () => {
    const response = await fetch(url, { headers: { "accept-encoding": coding } });
    expect(response.headers.get("content-encoding")).toBe(coding);
    expect(await response.text()).toBe(WITH_BEACON + text);
    return response.headers.get("server-timing");
  };
  expect(await visit()).toBe('cfCacheStatus;desc="MISS"');
  await expect.poll(visit, { timeout: 20_000 }).toBe('cfCacheStatus;desc="HIT"');
});

test.each([
  ["default-src 'nonce-a'; script-src 'nonce-b+/=' 'strict-dynamic'", "b+/="],
  ["style-src 'nonce-a'; default-src 'nonce-b'", "b"],
  ["script-src 'nonce-a'; Script-Src-Elem 'nonce-b'", "b"],
  ["frame-ancestors 'none', script-src 'nonce-b'", "b"],
  ["default-src 'nonce-a'; script-src 'self'", undefined],
  [`script-src 'nonce-"onload=x'`, undefined],
])("takes its nonce from %s", async (policy, nonce) => {
  const tag = nonce ? TAG.replace("></", ` nonce="${nonce}"></`) : TAG;
  expect(await textOf(page(PAGE, { "content-security-policy": policy }))).toContain(tag);
  expect(
    await textOf(
      page(
        `<head><meta http-equiv="Content-Security-Policy" content="${policy.replaceAll("'", "&#39;")}"></head>`,
      ),
    ),
  ).toContain(tag);
});

test("is not fetched from the host of a <base>", async () => {
  const text = await textOf(page('<head><base href="https://cdn.example/"></head>'));
  expect(text).toContain(`src="//${new URL(edge.url).host}/_edge/vitals.js"`);
});

test("marks the ETag, which still validates", async () => {
  const url = page(PAGE, { etag: '"v1"', "cache-control": "max-age=600" });
  const first = await fetch(url);
  await first.text();
  const tag = `${first.headers.get("etag")}`;
  expect(tag).toMatch(/^W\/"v1-page/);
  expect(first.headers.has("accept-ranges") || first.headers.has("set-cookie")).toBe(false);
  const again = await fetch(url, { headers: { "if-none-match": tag, accept: "text/html" } });
  expect([again.status, again.headers.get("etag")]).toEqual([304, tag]);
  expect(again.headers.get("server-timing")).toContain("cfCacheStatus");
  expect((await fetch(url, { method: "HEAD" })).headers.get("content-length")).toBeNull();
});

test("leaves a legacy encoding's bytes alone", async () => {
  const url = page(Buffer.from(PAGE, "latin1"), {
    "content-type": "text/html; charset=ISO-8859-1",
  });
  expect(Buffer.from(await (await fetch(url)).bytes()).toString("latin1")).toBe(WITH_BEACON);
});

test.each([
  { "content-type": "text/plain" },
  { "content-type": "text/html; charset=utf-16le" },
  { "content-type": "text/html; charset=made-up" },
  { "cache-control": "no-transform" },
  { "content-disposition": "attachment" },
  { "content-encoding": "made-up" },
])("leaves a response with %o as it is", async (headers) => {
  expect(await textOf(page(PAGE, headers))).toBe(PAGE);
});

test.each([
  [undefined, () => new PassThrough()],
  ["gzip", () => createGzip({ flush: constants.Z_SYNC_FLUSH })],
  ["br", () => createBrotliCompress({ flush: constants.BROTLI_OPERATION_FLUSH })],
])(
  "sends the head, in coding %s, while the origin still works on the body",
  async (coding, encoder) => {
    const rest = "<p>A paragraph.</p>".repeat(10_000);
    const { promise: headSeen, resolve } = Promise.withResolvers<void>();
    const url = route(async (_, response) => {
      response.writeHead(200, {
        "content-type": "text/html",
        ...(coding && { "content-encoding": coding }),
      });
      const body = encoder();
      body.pipe(response);
      body.write("<head></head><body>");
      await headSeen;
      body.end(rest);
    });
    let text = "";
    const response = await fetch(url, { headers: { "accept-encoding": "gzip, br" } });
    for await (const chunk of response.body?.pipeThrough(new TextDecoderStream()) ?? []) {
      text += chunk;
      if (text.includes(TAG)) resolve();
    }
    expect(text).toBe(`<head>${TAG}</head><body>${rest}`);
  },
);

test("serves the script compressed and cacheable", async () => {
  const response = await fetch(`${edge.url}/_edge/vitals.js`);
  expect(Object.fromEntries(response.headers)).toMatchObject({
    "content-encoding": "gzip",
    "cache-control": "public, max-age=3600",
  });
  expect(gzipSync(await response.bytes()).length).toBeLessThan(5000);
});

test("turning it off needs no purge, and closes the beacon's route", async () => {
  const url = page(PAGE, { "cache-control": "max-age=600" });
  expect(await textOf(url)).toBe(WITH_BEACON);
  await setBeacon("off");
  expect(await textOf(url)).toBe(PAGE);
  expect((await fetch(`${edge.url}/_edge/vitals`, { method: "POST", body: "{}" })).status).toBe(
    403,
  );
});
