import { hash } from "node:crypto";
import { launchBrowser } from "@selvedge/testing";
import sharp from "sharp";
import { afterAll, beforeAll, expect, test } from "vitest";
import { always, startSite } from "./site.ts";

const HTML = { "content-type": "text/html" };
const JS = { "content-type": "text/javascript" };
const JPEG = { "content-type": "image/jpeg" };

let site;
let browser;
let serial = 0;

function photo(width, height) {
  const noise = { type: "gaussian", mean: 128, sigma: 20 };
  return sharp({ create: { width, height, channels: 3, noise } })
    .jpeg()
    .toBuffer();
}

beforeAll(async () => {
  [site, browser] = await Promise.all([
    startSite({ processes: ["images", "analytics"] }),
    launchBrowser(),
  ]);
  site.route("/favicon.ico", always({}));
  site.route("/wide.jpg", always(JPEG, await photo(900, 300)));
  site.route("/tall.jpg", always(JPEG, await photo(200, 500)));
});
afterAll(() => Promise.all([browser.close(), site.stop()]));

function serve(body, headers = HTML, extension = "") {
  const path = `/file-${serial++}${extension}`;
  site.route(path, always(headers, body));
  return path;
}

/** A script that comes late, so that it would lose any race. */
function script(code, delay = 100) {
  const path = `/script-${serial++}.js`;
  const reply = always({ ...JS, "cache-control": "no-store" }, code);
  site.route(path, (req, res) => setTimeout(() => reply(req, res), delay));
  return path;
}

async function visit(path, look, options = {}) {
  const page = await browser.newPage({ viewport: { width: 400, height: 700 }, ...options });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push("console"));
  await page.addInitScript("window.seen = []; window.log = (what) => seen.push(what)");
  const isRewritten = (await (await page.goto(site.url + path)).text()).includes("/_edge/page/");
  const seen = await look(page);
  await page.close();
  return { isRewritten, seen, errors: errors.length };
}

/** Visits with a setting off and on, and expects the same of both. */
async function compare(setting, path, look, alike = (seen) => seen) {
  await site.set(setting, "off");
  const plain = await visit(path, look);
  await site.set(setting, "on");
  await expect.poll(async () => (await site.get(path)).text).toContain("/_edge/page/");
  expect(await visit(path, look)).toEqual({ ...plain, seen: alike(plain.seen), isRewritten: true });
  await site.set(setting, "off");
  return plain.seen;
}

test("scripts run in their order, with their events", async () => {
  const checked = "log('integrity')";
  const integrity = `sha256-${hash("sha256", checked, "base64")}`;
  const path = serve(`<!doctype html><head>
    <script data-cfasync="false">document.addEventListener("DOMContentLoaded", () => log("opted out"))</script>
    <script type="importmap">{"imports": {"dep": "${script("export default 'import'", 300)}"}}</script>
    <script defer src="${script("log('defer ' + document.readyState)", 200)}"></script>
    <script type="module">import dep from "dep"; log(dep)</script>
    <script id="first" src="${script("const shared = 1; log(document.currentScript.id)", 300)}" onload="log('onload')"></script>
    <script>
      log([shared, document.readyState]);
      document.addEventListener("readystatechange", () => log(document.readyState));
      document.addEventListener("DOMContentLoaded", (event) => log(event.type));
      addEventListener("DOMContentLoaded", () => log("on window"));
      addEventListener("load", (event) => log([event.type, document.readyState, frames.length]));
      addEventListener("pageshow", () => log("pageshow"));
      function arrived() { window.hasArrived = true }
    </script>
    <script src="/missing.js" onerror="log('missing')"></script>
    <script>throw new Error("the next one still runs")</script>
    <script nomodule src="${script("log('old browser')")}"></script>
    <script integrity="${integrity}" src="${script(checked)}"></script>
    <script integrity="${integrity}" src="${script("log('tampered')")}"></script>
    <script type="module" src="${script("log('module')", 0)}"></script>
    </head><body onload="setTimeout(log, 0, ['body', hasArrived])"><img src="/tall.jpg" onload="arrived()">
    <script language="JavaScript">log("last")</script>`);
  const seen = await compare("rocket_loader", path, (page) =>
    page.evaluate("new Promise((done) => setTimeout(done, 0, seen))"),
  );
  expect(seen.slice(0, 3)).toEqual(["first", "onload", [1, "loading"]]);
  expect(seen).toHaveLength(17);
});

test("document.write puts its markup where the script is", async () => {
  const nested = script(`document.write("<i>nested</i>"); log("written")`);
  const path =
    serve(`<!doctype html><head><script>document.write("<style>b{color:red}</style>")</script></head>
    <body><p>before</p><script>
      document.write("<ul><li id='o"); document.write("ne'>1"); log(!!document.getElementById("one"));
      document.writeln("<li>2</ul><scr" + "ipt src='${nested}'></scr" + "ipt><b>bold</b>");
    </script><script>log("next")</script>
    <table><tbody><script>document.write("<tr><td>cell</td></tr>")</script></tbody></table>
    <select><script>document.write("<option>choice")</script></select><p>after</p>`);
  const seen = await compare("rocket_loader", path, (page) =>
    page.evaluate(`document.querySelectorAll("script").forEach((each) => each.remove());
      [seen, document.documentElement.innerHTML]`),
  );
  expect(seen).toEqual([[true, "written", "next"], expect.stringContaining("<td>cell")]);
});

test.each(["'nonce-abc'", "'nonce-abc' 'strict-dynamic'"])(
  "script-src %s allows and refuses the same scripts",
  async (sources) => {
    const path = serve(
      `<!doctype html><script nonce="abc" src="${script("log('external')")}"></script>
      <script>log("injected")</script><script src="${script("log('injected')")}"></script>
      <script nonce="abc">log("inline"); document.write("<script>log('written')<\\/script>")</script>`,
      { ...HTML, "content-security-policy": `script-src ${sources}` },
    );
    const page = await browser.newPage();
    await page.addInitScript("window.seen = []; window.log = (what) => seen.push(what)");
    await site.set("rocket_loader", "on");
    expect(await (await page.goto(site.url + path)).text()).toContain("held-");
    expect(await page.evaluate("seen")).toEqual(["external", "inline"]);
    await Promise.all([page.close(), site.set("rocket_loader", "off")]);
  },
);

test("the page is painted while a script in its head is still on its way", async () => {
  const painted = Promise.withResolvers();
  site.route("/slow.js", (req, res) =>
    painted.promise.then(() => always(JS, "ran = true")(req, res)),
  );
  await site.set("rocket_loader", "on");
  const page = await browser.newPage();
  const path = serve('<!doctype html><script src="/slow.js"></script><h1>Hello</h1>');
  await page.goto(site.url + path, { waitUntil: "commit" });
  await page.waitForFunction('performance.getEntriesByName("first-contentful-paint").length');
  painted.resolve();
  await page.waitForLoadState("load");
  expect(await page.evaluate("ran")).toBe(true);
  await Promise.all([page.close(), site.set("rocket_loader", "off")]);
});

const STYLES = [
  "",
  "max-width:100%",
  "max-width:100%;height:auto",
  "width:auto;height:auto",
  "width:50%",
  "height:40px",
  "height:40px;width:auto",
  "max-height:100px",
  "max-width:200px;max-height:100px",
  "min-width:300px",
  "min-width:0",
  "width:100%;height:auto;aspect-ratio:1;object-fit:cover",
  "max-width:100%;height:auto;padding:9px;box-sizing:border-box",
];
const ATTRIBUTES = ["", "width=120", "height=60", "width=100 height=100"];
const PARENTS = [
  "",
  "display:flex",
  "display:flex;flex-direction:column;height:150px",
  "display:grid;grid-template-columns:1fr 1fr",
  "display:table",
  "float:left",
];

/** Every image's box, once none has loaded anew for a while. */
async function boxesOf(page) {
  await page.evaluate('for (const image of document.images) image.loading = "eager"');
  const sources = "[...document.images].map((each) => each.complete && each.currentSrc).join()";
  for (
    let before, now;
    !now || now !== before || now.includes("false");
    await page.waitForTimeout(300)
  ) {
    [before, now] = [now, await page.evaluate(sources)];
  }
  return page.evaluate(
    "[...document.images].map((each) => [each.alt, each.offsetWidth, each.offsetHeight])",
  );
}

test.each(PARENTS)(
  "no image changes its size, whatever its attributes and CSS, in {%s}",
  async (parent) => {
    const rules = STYLES.map((style, index) => `.s${index}{${style}}`).join("");
    const images = ["/wide.jpg", "/tall.jpg"].flatMap((src) =>
      ATTRIBUTES.flatMap((written) =>
        STYLES.map((style, index) => {
          const image = `<img class=s${index} src=${src} ${written} alt="${src} ${written} ${style}">`;
          return `<div style="${parent}">${image} ${"word ".repeat(30)}</div>`;
        }),
      ),
    );
    const path = serve(
      `<!doctype html><style>@layer page{${rules}}</style><body>${images.join("")}`,
    );
    // A copy's height is rounded to whole pixels.
    const near = (size) =>
      expect.toSatisfy((actual) => Math.abs(actual - size) <= 1 + size / 150, `${size}`);
    const alike = (boxes) =>
      boxes.map(([name, width, height]) => [name, near(width), near(height)]);
    expect(await compare("responsive_images", path, boxesOf, alike)).toHaveLength(images.length);
  },
);

test("a script can still change an image, and one that CSS enlarges is sharp", async () => {
  await site.set("responsive_images", "on");
  const path = serve(`<!doctype html><img id=gallery src=/wide.jpg>
    <img id=enlarged src=/wide.jpg width=50 style="width:800px">`);
  await expect.poll(async () => (await site.get(path)).text).toContain("srcset");
  await visit(path, async (page) => {
    await page.evaluate('gallery.src = "/tall.jpg"');
    await page.waitForFunction('gallery.currentSrc.endsWith("/tall.jpg") && gallery.width === 200');
    await page.waitForFunction('enlarged.currentSrc.includes("width=900")');
  });
  await site.set("responsive_images", "off");
});

test("a visit's report says what was slow, and the next visit fetches that image once, first", async () => {
  for (const id of ["web_vitals", "responsive_images"]) await site.set(id, "on");
  const path =
    serve(`<!doctype html><body><div id=gap>News</div><figure class=hero><img src="/wide.jpg?key=1"></figure>
    <button id=buy onclick="for (const end = Date.now() + 200; Date.now() < end; );">Buy</button>`);
  await visit(path, async (page) => {
    const recorded = (type) =>
      page.evaluate(`new Promise((seen) => new PerformanceObserver((list) => {
        if (list.getEntries().some((entry) => entry.url !== "")) setTimeout(seen);
      }).observe({ type: "${type}", buffered: true }))`);
    await recorded("largest-contentful-paint");
    await page.evaluate('gap.style.height = "200px"');
    await recorded("layout-shift");
    await page.click("#buy");
    await recorded("first-input");
    await page.goto(site.origin.url);
  });
  const reported = async () => {
    const { rows } = (await site.api("GET", "Z/analytics/vitals/events")).result;
    const fields = rows
      .flatMap(Object.entries)
      .filter(([, value]) => value !== null && value !== "");
    return Object.fromEntries(fields);
  };
  await expect.poll(reported).toMatchObject({
    lcpElement: "body>figure.hero>img",
    lcpUrl: "/wide.jpg",
    inpTarget: "button#buy",
    clsTarget: expect.stringContaining("figure.hero"),
  });
  const { lcp, lcpTtfb, lcpLoadDelay, lcpLoadTime, lcpRenderDelay } = await reported();
  expect(lcpTtfb + lcpLoadDelay + lcpLoadTime + lcpRenderDelay).toBeCloseTo(lcp, 0);
  expect(lcpLoadTime).toBeGreaterThan(0);

  await site.set("preload_lcp", "on");
  await expect.poll(async () => (await site.get(path)).headers.link).toContain("imagesrcset");
  const { seen } = await visit(path, (page) =>
    page.evaluate(`performance.getEntriesByType("resource")
      .filter(({ name }) => name.includes("width=480")).map(({ initiatorType }) => initiatorType)`),
  );
  expect(seen).toEqual(["link"]);
});
