import { once } from "node:events";
import { brotliDecompressSync, createGunzip, gunzipSync } from "node:zlib";
import { afterAll, beforeAll, expect, it } from "vitest";
import { always, startSite } from "./site.ts";

const TEXT = Array.from({ length: 2000 }, (_, n) => `line ${n}\n`).join("");
const PAGE = { "content-type": "text/html" };
const STORED = { ...PAGE, "cache-control": "max-age=60", etag: '"v1"' };
const BROWSER = { "accept-encoding": "gzip, deflate, br, zstd" };
const DECODERS = { br: brotliDecompressSync, gzip: gunzipSync, identity: (bytes) => bytes };

let site;
beforeAll(async () => {
  site = await startSite();
});
afterAll(() => site.stop());

it.each([TEXT, TEXT.repeat(40)])(
  "gives each client its coding, from one origin request %#",
  async (text) => {
    const path = `/text-${text.length}`;
    const seen = site.route(path, always(STORED, text));
    for (const [accepted, coding] of [
      ["gzip, br", "br"],
      ["gzip, br;q=0", "gzip"],
      ["zstd", "identity"],
    ]) {
      const ask = () => site.get(path, { headers: { "accept-encoding": accepted } });
      const first = await ask();
      expect(first.headers["content-encoding"] ?? "identity").toBe(coding);
      expect(String(DECODERS[coding](first.bytes))).toBe(text);
      expect([first.headers.vary, first.headers["selvedge-body"]]).toEqual([
        "Accept-Encoding",
        undefined,
      ]);
      // Only a stored copy has a length that is known in advance.
      await expect
        .poll(async () => (await ask()).headers["content-length"])
        .toBe(String(first.bytes.length));
      expect((await ask()).bytes).toEqual(first.bytes);
    }
    expect(seen).toHaveLength(1);
  },
);

it("compresses the new body after a purge", async () => {
  for (const text of [TEXT, `new ${TEXT}`]) {
    site.route("/changing", always(STORED, text));
    await site.api("POST", "Z/purge_cache", { purge_everything: true });
    expect(
      String(brotliDecompressSync((await site.get("/changing", { headers: BROWSER })).bytes)),
    ).toBe(text);
  }
});

it("keeps conditions and ranges working", async () => {
  const seen = site.route("/tagged", always(STORED, TEXT));
  const ask = (headers, method) =>
    site.get("/tagged", { method, headers: { ...BROWSER, ...headers } });
  const { etag } = (await ask()).headers;
  expect(etag).toMatch(/^W\//);
  expect(await ask({ "if-none-match": etag })).toMatchObject({ status: 304, headers: { etag } });
  expect(await ask({ range: "bytes=0-3" })).toMatchObject({ status: 206, text: "line" });
  expect((await ask({ range: "bytes=0-3", "if-range": etag })).status).toBe(200);
  await ask({ "if-match": etag }, "PUT");
  expect(seen.at(-1).headers["if-match"]).toBe('"v1"');
});

it.each([
  ["no-transform", { ...STORED, "cache-control": "max-age=60, no-transform" }, {}],
  ["a picture", { ...STORED, "content-type": "image/png" }, {}],
  ["a page for a cookie", PAGE, { cookie: "id=1" }],
  ["JSON for an API key", { "content-type": "application/json" }, { "x-api-key": "k" }],
  ["a page that sets a cookie", { ...PAGE, "set-cookie": "id=1" }, {}],
  ["a private page", { ...PAGE, "cache-control": "private" }, {}],
])("leaves %s as it is", async (name, response, request) => {
  const path = `/${encodeURIComponent(name)}`;
  site.route(path, always(response, TEXT));
  expect((await site.get(path, { headers: { ...BROWSER, ...request } })).text).toBe(TEXT);
});

it("compresses a shared page for a signed-in visitor", async () => {
  site.route("/shared", always(STORED, TEXT));
  const { headers } = await site.get("/shared", { headers: { ...BROWSER, cookie: "id=1" } });
  expect(headers["content-encoding"]).toBe("br");
});

it.each([PAGE, STORED])("sends each part of a stream as it comes %#", async (headers) => {
  const origin = Promise.withResolvers();
  const path = `/stream-${Object.keys(headers).length}`;
  site.route(path, (_, res) => origin.resolve(res.writeHead(200, headers)));
  const opening = site.open(path, { headers: { "accept-encoding": "gzip" } });
  const source = await origin.promise;
  source.write("first");
  const response = await opening;
  const parts = response.pipe(createGunzip());
  expect(String((await once(parts, "data"))[0])).toBe("first");
  source.destroy();
  await expect(once(response, "end")).rejects.toThrow();
});
