import { gzipSync } from "node:zlib";
import sharp from "sharp";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { always, startSite } from "./site.ts";

const REWRITES = ["responsive_images", "rocket_loader", "preload_lcp"];
const HTML = { "content-type": "text/html" };
const STORED = { ...HTML, "cache-control": "max-age=600" };
const JPEG = { "content-type": "image/jpeg" };
const SCRIPT = '<script src="/app.js"></script>';
const NAVIGATION = { accept: "text/html", "sec-fetch-dest": "document" };

let site;
let photo;
let serial = 0;

const noise = (width, height) =>
  sharp({
    create: { width, height, channels: 3, noise: { type: "gaussian", mean: 128, sigma: 30 } },
  });

beforeAll(async () => {
  site = await startSite({ processes: ["analytics", "images"] });
  photo = await noise(700, 400).jpeg().toBuffer();
  site.route("/photo.jpg", always(JPEG, photo));
});
afterEach(async () => {
  await site.set("speed_experiment", null);
  for (const id of [...REWRITES, "web_vitals"]) await site.set(id, "off");
});
afterAll(() => site.stop());

function page(body, headers = HTML) {
  const path = `/page-${serial++}`;
  site.route(path, always(headers, `<!doctype html><title>Page</title><body>${body}`));
  return path;
}

const open = (path, headers = {}) => site.get(path, { headers: { ...NAVIGATION, ...headers } });
const textOf = async (path) => (await open(path)).text;
/** A page does not wait long for its images, so the first view may go without. */
const eventually = (path) => expect.poll(() => textOf(path));
const setRules = (phase, rules) =>
  site.api("PUT", `Z/rulesets/phases/${phase}/entrypoint`, { rules });

async function report(fields) {
  const body = JSON.stringify({ version: 1, ...fields });
  expect((await site.get("/_edge/vitals", { method: "POST", body })).status).toBe(204);
}

test("every candidate of a srcset is as wide as it says, and none is enlarged", async () => {
  await site.set("responsive_images", "on");
  const turned = await noise(700, 400).withMetadata({ orientation: 6 }).jpeg().toBuffer();
  site.route("/a%20b/turned.jpg", always(JPEG, turned));
  const path = page('<img src="a b/turned.jpg?v=1&amp;w=2" width="200">');
  await eventually(path).toContain('sizes="(max-width: 200px) 100vw, 200px"');
  const [, srcset] = /srcset="([^"]*)"/.exec(await textOf(path));
  const candidates = srcset.split(", ").map((each) => each.replace("&amp;", "&").split(" "));
  expect(candidates.map(([, descriptor]) => descriptor)).toEqual(["160w", "320w", "400w"]);
  for (const [url, descriptor] of candidates) {
    expect(url).toContain("/turned.jpg?v=1&w=2");
    const { bytes } = await site.get(url, { headers: { accept: "image/webp" } });
    const { width, format } = await sharp(bytes).metadata();
    expect([`${width}w`, format]).toEqual([descriptor, "webp"]);
  }
});

test("a page with a BOM, CRLF and capitals is rewritten like any other", async () => {
  for (const id of REWRITES) await site.set(id, "on");
  const lines = [
    "\uFEFF<!DOCTYPE HTML>",
    '<SCRIPT TYPE=" Text/JavaScript " SRC=a.js></SCRIPT>',
    "<IMG SRC=' /photo.jpg '>",
  ];
  site.route("/saved", always({ "content-type": "TEXT/HTML" }, lines.join("\r\n")));
  await eventually("/saved").toMatch(/^\uFEFF<!DOCTYPE HTML>\r\n.*held-.*\r\n.*srcset/);
});

test("later images are lazy, unless the author has chosen", async () => {
  await site.set("responsive_images", "on");
  const path = page(`${'<img src="/photo.jpg">'.repeat(4)}<img loading=eager src="/photo.jpg">`);
  const loadings = async () =>
    (await textOf(path)).match(/<img[^>]*>/g).map((tag) => /loading="?(\w+)/.exec(tag)?.[1]);
  await expect.poll(loadings).toEqual([undefined, undefined, undefined, "lazy", "eager"]);
});

test("the author's own choices, other sites' images and private ones are left alone", async () => {
  await site.set("responsive_images", "on");
  site.route("/private.jpg", always({ ...JPEG, "cache-control": "private" }, photo));
  site.route("/varies.jpg", always({ ...JPEG, vary: "cookie" }, photo));
  site.route("/exact.jpg", always({ ...JPEG, "cache-control": "no-transform" }, photo));
  site.route("/members.jpg", (req, res) =>
    always(JPEG, photo, req.headers.cookie ? 200 : 403)(req, res),
  );
  site.route("/ruled.jpg", always(JPEG, photo));
  site.route(
    "/broken.jpg",
    always(JPEG, Buffer.concat([photo.subarray(0, 4), Buffer.alloc(9000)])),
  );
  await setRules("http_request_cache_settings", [
    {
      expression: 'http.request.uri.path eq "/ruled.jpg"',
      action: "set_cache_settings",
      action_parameters: { cache: false },
    },
  ]);
  const names = ["private", "varies", "exact", "members", "ruled", "broken", "missing"];
  const alone = [
    ...names.map((name) => `<img src="/${name}.jpg">`),
    '<img src="/photo.jpg" srcset="/photo.jpg 2x">',
    '<picture><source srcset="/b.avif"><img src="/photo.jpg"></picture>',
    '<template><img src="/photo.jpg"></template>',
    '<img src="/logo.svg"><img src="https://other.example/photo.jpg"><img src=""><img>',
  ].join("");
  const path = page(`${alone}<img id=last src="/photo.jpg">`);
  await eventually(path).toContain('id=last src="/photo.jpg" srcset');
  expect((await open(path, { cookie: "session=1" })).text).toContain(alone);
});

test("holds scripts, and leaves data blocks and those that opt out", async () => {
  await site.set("rocket_loader", "on");
  const alone = `<script data-cfasync="false">a()</script><script type="application/ld+json">{}</script>
    <script type=importmap>{}</script><script nomodule src=old.js></script><template>${SCRIPT}</template>`;
  const path = page(`${alone}${SCRIPT}<script type="module">b()</script>`);
  const text = await textOf(path);
  expect(text).toContain(alone);
  expect(text.match(/type="held-\w+\/(module)?"/g)).toHaveLength(2);
  const loader = await site.get(/src="(\/_edge\/page[^"]*)"/.exec(text)[1]);
  expect(loader.headers["cache-control"]).toContain("immutable");
  expect((await open(path, { "sec-fetch-dest": "empty" })).text).toContain(SCRIPT);
});

test.each([
  "script-src https://cdn.example",
  "script-src 'sha256-abc' 'strict-dynamic'",
  "script-src 'self'; require-trusted-types-for 'script'",
  "script-src 'nonce-a', script-src 'nonce-b'",
  "sandbox allow-scripts",
])("holds no script under %s", async (policy) => {
  await site.set("rocket_loader", "on");
  expect(await textOf(page(SCRIPT, { ...HTML, "content-security-policy": policy }))).toContain(
    SCRIPT,
  );
  const meta = `<meta http-equiv="Content-Security-Policy" content="${policy}">`;
  expect(await textOf(page(meta + SCRIPT))).toContain(SCRIPT);
});

test("heeds a policy that a header rule adds", async () => {
  await site.set("responsive_images", "on");
  const [free, strict] = [1, 2].map(() => page('<img src="/photo.jpg">', STORED));
  const headers = { "content-security-policy": { operation: "set", value: "default-src 'self'" } };
  await setRules("http_response_headers_transform", [
    {
      expression: `http.request.uri.path eq "${strict}"`,
      action: "rewrite",
      action_parameters: { headers },
    },
  ]);
  await eventually(free).toContain("srcset");
  expect(await textOf(strict)).not.toMatch(/srcset|<style/);
});

test("a rule sets a rewrite for a path", async () => {
  const [ruled, other] = [page(SCRIPT, STORED), page(SCRIPT, STORED)];
  const rule = { expression: `http.request.uri.path eq "${ruled}"`, action: "set_config" };
  const held = async () =>
    [await textOf(ruled), await textOf(other)].map((text) => /held-/.test(text));
  await setRules("http_config_settings", [{ ...rule, action_parameters: { rocket_loader: true } }]);
  expect(await held()).toEqual([true, false]);
  await site.set("rocket_loader", "on");
  await setRules("http_config_settings", [
    { ...rule, action_parameters: { rocket_loader: false } },
  ]);
  expect(await held()).toEqual([false, true]);
});

test("a stored page that nothing changes keeps the origin's bytes", async () => {
  for (const id of REWRITES) await site.set(id, "on");
  const bytes = gzipSync(`<!doctype html><body>${"<p>Only text".repeat(100)}`, { level: 1 });
  site.route("/text", always({ ...STORED, "content-encoding": "gzip" }, bytes));
  for (const _ of ["miss", "hit"]) {
    expect((await open("/text", { "accept-encoding": "gzip, br" })).bytes).toEqual(bytes);
  }
});

test("a personal page is compressed after a rewrite only if its origin had compressed it", async () => {
  await site.set("rocket_loader", "on");
  const body = `<!doctype html>${SCRIPT}${"<p>Mine".repeat(100)}`;
  site.route("/mine", always(HTML, body));
  site.route("/mine-gzip", always({ ...HTML, "content-encoding": "gzip" }, gzipSync(body)));
  const ask = async (path) =>
    (await open(path, { cookie: "a=1", "accept-encoding": "gzip" })).headers;
  expect((await ask("/mine"))["content-encoding"]).toBeUndefined();
  const headers = await ask("/mine-gzip");
  expect(headers["content-encoding"]).toBe("gzip");
  expect(Object.keys(headers).join()).not.toContain("selvedge-");
});

const MODIFIED = "Mon, 01 Jun 2026 10:00:00 GMT";

test.each([
  ["web_vitals", { ...STORED, etag: '"v1"', "last-modified": MODIFIED }],
  ["rocket_loader", { ...STORED, "last-modified": MODIFIED }],
  ["rocket_loader", { ...HTML, "cache-control": "private, no-cache", etag: 'W/"v1"' }],
  ["web_vitals", { ...HTML, "cache-control": "private, no-cache", "last-modified": MODIFIED }],
])("a returning browser sees %s go on and off, with %o", async (setting, fields) => {
  const path = `/page-${serial++}`;
  site.route(path, (req, res) => {
    const { "if-none-match": tag, "if-modified-since": date } = req.headers;
    const isHeld = tag ? tag === fields.etag : date === MODIFIED;
    res.writeHead(isHeld ? 304 : 200, fields).end(`<!doctype html>${SCRIPT}`);
  });
  let held = await open(path);
  async function revisit() {
    const { etag, "last-modified": date } = held.headers;
    const conditions = {
      ...(etag && { "if-none-match": etag }),
      ...(date && { "if-modified-since": date }),
    };
    const reply = await open(path, conditions);
    held =
      reply.status === 304 ? { ...held, headers: { ...held.headers, ...reply.headers } } : reply;
    return [reply.status, held.text.includes("/_edge/")];
  }
  await site.set(setting, "on");
  expect([await revisit(), await revisit(), await revisit()]).toEqual([
    [200, true],
    [304, true],
    [304, true],
  ]);
  await site.set(setting, "off");
  expect([await revisit(), await revisit()]).toEqual([
    [200, false],
    [304, false],
  ]);
});

test("a 304 keeps all of a compressed page's Vary", async () => {
  await site.set("rocket_loader", "on");
  const path = page(SCRIPT + " ".repeat(300), { ...STORED, etag: '"1"' });
  const { etag, vary } = (await open(path)).headers;
  expect(vary).toBe("Sec-Fetch-Dest, Accept-Encoding");
  expect(await open(path, { "if-none-match": etag })).toMatchObject({
    status: 304,
    headers: { vary },
  });
});

test("a file that a browser navigates to is still confirmed with 304", async () => {
  await site.set("rocket_loader", "on");
  site.route("/manual.pdf", always({ "content-type": "application/pdf", etag: '"1"' }));
  expect((await open("/manual.pdf", { "if-none-match": '"1"' })).status).toBe(304);
});

test("preloads the reported image as the page has it, and never a URL from outside the page", async () => {
  await site.set("web_vitals", "on");
  const hero = '<img src="/other.jpg"><img loading="lazy" crossorigin src="photo.jpg?v=2">';
  const [stored, streamed, lied] = [page(hero, STORED), page(hero), page(hero, STORED)];
  const styled = page(`<div style="background: red url('/back.jpg')"></div>`);
  for (const path of [stored, streamed]) await report({ path, lcp: 900, lcpUrl: "/photo.jpg" });
  await report({ path: lied, lcp: 900, lcpUrl: "https://elsewhere.example/photo.jpg" });
  await report({ path: styled, lcp: 900, lcpUrl: "/back.jpg" });
  await expect
    .poll(async () => (await site.api("GET", "Z/analytics/vitals")).result.rows)
    .toEqual([{ reports: 4 }]);
  await site.set("preload_lcp", "on");

  const linkOf = (path) => expect.poll(async () => (await open(path)).headers.link);
  for (const path of [stored, streamed]) {
    await linkOf(path).toBe(
      '</photo.jpg?v=2>; rel=preload; as=image; fetchpriority=high; crossorigin=""',
    );
    expect(await textOf(path)).toContain(
      '<img crossorigin src="photo.jpg?v=2" fetchpriority="high">',
    );
  }
  await linkOf(styled).toMatch(/^<\/back\.jpg>/);
  const { headers, text } = await open(lied);
  expect([headers.link, text]).toEqual([undefined, expect.stringContaining(hero)]);

  await site.set("responsive_images", "on");
  await linkOf(stored).toMatch(
    /imagesrcset="\/_edge\/image\/width=160,.* 700w"; imagesizes="\(max/,
  );
});

test("an experiment splits the views, and compares their reports", async () => {
  const start = () =>
    site.api("PATCH", "Z/settings/speed_experiment", {
      value: { rewrite: "rocket_loader", percent: 50 },
    });
  expect((await start()).body.errors[0].message).toContain("web_vitals");
  await site.set("web_vitals", "on");
  await start();
  const path = page(SCRIPT, { ...STORED, etag: '"1"' });
  const groups = new Set();
  for (let view = 0; view < 40; view++) {
    const { text, headers } = await open(path);
    groups.add(`${/data-experiment="([^"]*)"/.exec(text)[1]} ${text.includes("held-")}`);
    expect((await open(path, { "if-none-match": headers.etag })).status).toBe(304);
    await report({ path, experiment: "rocket_loader:on", fcp: 1000 + 10 * view, ttfb: 100 + view });
    await report({
      path,
      experiment: "rocket_loader:off",
      fcp: 2000 + 10 * view,
      ttfb: 101 + view,
    });
  }
  expect(groups).toEqual(new Set(["rocket_loader:on true", "rocket_loader:off false"]));

  const results = async () => (await site.api("GET", "Z/speed/experiment")).result.comparisons;
  await expect.poll(results).toMatchObject([
    { vital: "lcp", verdict: "too few views", difference: null },
    { vital: "inp" },
    { vital: "cls" },
    {
      vital: "fcp",
      verdict: "better",
      on: { views: 40 },
      off: { views: 40 },
      difference: { value: -1000 },
    },
    { vital: "ttfb", verdict: "no clear difference" },
  ]);
});

test("ranks paths by any vital, and names the cause and the setting", async () => {
  await site.set("web_vitals", "on");
  const phases = (lcpTtfb, lcpLoadDelay, lcpLoadTime, lcpRenderDelay) => ({
    ...{ lcpTtfb, lcpLoadDelay, lcpLoadTime, lcpRenderDelay },
    lcp: lcpTtfb + lcpLoadDelay + lcpLoadTime + lcpRenderDelay,
  });
  await report({ path: "/rank/photo", ...phases(100, 100, 8000, 50), lcpElement: "img#hero" });
  await report({ path: "/rank/late", ...phases(100, 6000, 500, 50) });
  await report({
    path: "/rank/scripts",
    ...phases(100, 0, 0, 5000),
    inp: 900,
    inpTarget: "button.buy",
  });
  await report({ path: "/rank/origin", ...phases(4000, 0, 0, 50), cacheStatus: "dynamic" });
  await report({ path: "/rank/fine", ...phases(100, 0, 0, 50) });
  const ranked = (sort) =>
    expect.poll(
      async () =>
        (await site.api("GET", `Z/speed/slowest_paths?sort=${sort}&filter=path~/rank`)).result,
    );
  await ranked("lcp").toMatchObject([
    { path: "/rank/photo", element: "img#hero", setting: "responsive_images" },
    { path: "/rank/late", setting: "preload_lcp" },
    { path: "/rank/scripts", setting: "rocket_loader" },
    { path: "/rank/origin", setting: "cache_rule" },
    { path: "/rank/fine", cause: null },
  ]);
  await site.set("responsive_images", "on");
  await ranked("lcp&limit=1").toMatchObject([{ setting: "polish" }]);
  await ranked("inp").toMatchObject([{ path: "/rank/scripts", element: "button.buy" }]);
});
