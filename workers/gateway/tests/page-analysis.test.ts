import { startOrigin } from "@selvedge/testing";
import sharp from "sharp";
import { afterAll, beforeAll, expect, test } from "vitest";
import { always, startSite } from "./site.ts";

const CSS = "p { color: teal }\n".repeat(500);
const JS = "console.log(1);\n".repeat(500);

let site;
let elsewhere;
let photo;
let strayRequests = 0;

const analyze = (url) => site.api("POST", "Z/speed/analyze", { url });

beforeAll(async () => {
  site = await startSite({ processes: ["images", "analytics"] });
  elsewhere = await startOrigin((_, res) => res.end(`${++strayRequests}`));
  const noise = { type: "gaussian", mean: 128, sigma: 20 };
  photo = await sharp({ create: { width: 900, height: 300, channels: 3, noise } })
    .jpeg({ quality: 98 })
    .toBuffer();
  site.route("/photo.jpg", always({ "content-type": "image/jpeg" }, photo));
  site.route("/site.css", always({ "content-type": "text/css" }, CSS));
  site.route("/app.js", always({ "content-type": "text/javascript" }, JS));
  site.route("/old", always({ location: "/" }, "", 301));
  site.route("/away", always({ location: elsewhere.url }, "", 302));
  const page = `<!doctype html><link rel=stylesheet href=site.css><script src=app.js></script>
    <script async src="${elsewhere.url}/ads.js"></script><img src=photo.jpg width=180><img src=/away>
    <img src="/_edge/image/width=90/photo.jpg">`;
  site.route("/", always({ "content-type": "text/html" }, page));
});
afterAll(() => Promise.all([site.stop(), elsewhere.close()]));

test("lists a page's files from the origin and through the edge, with each setting's saving", async () => {
  const { result } = await analyze("/old");
  expect(result).toMatchObject({ url: `${site.url}/`, complete: true });
  const [document, style, script, foreign, image, redirected, resized] = result.resources;
  expect(document).toMatchObject({ type: "document", edge: { cache_status: "DYNAMIC" } });
  expect(style).toMatchObject({
    blocking: { origin: true, edge: true },
    origin: { bytes: CSS.length, compression: null },
    edge: { bytes: expect.toSatisfy((bytes) => bytes < 200), compression: "br" },
  });
  expect(foreign).toMatchObject({ blocking: { origin: false }, origin: null, edge: null });
  expect([image.edge.bytes, redirected.edge.status]).toEqual([photo.length, 302]);

  expect(resized.origin).toMatchObject({ url: `${site.url}/photo.jpg`, bytes: photo.length });

  const savings = Object.fromEntries(result.savings.map((each) => [each.setting, each]));
  expect(savings.rocket_loader).toMatchObject({
    blocking_requests: 1,
    blocking_bytes: script.edge.bytes,
  });
  expect(savings.polish.bytes).toBeGreaterThan(0);
  expect(savings.responsive_images.bytes).toBeGreaterThan(0.7 * photo.length);
  expect((await site.get("/")).text).not.toContain("srcset");

  for (const id of ["responsive_images", "rocket_loader"]) await site.set(id, "on");
  const after = (await analyze(`${site.url}/`)).result.resources;
  expect(after[2]).toMatchObject({
    blocking: { origin: true, edge: false },
    edge: { cache_status: "HIT" },
  });
  expect(after[4].edge).toMatchObject({
    url: expect.stringContaining("width=320"),
    content_type: "image/avif",
  });
  const recorded = async () => (await site.api("GET", "Z/analytics/http")).result.rows;
  await expect.poll(recorded).toEqual([{ requests: 1 }]);
});

test("fetches nothing but the site's own pages", async () => {
  const { host } = new URL(elsewhere.url);
  for (const url of [elsewhere.url, `//${host}/`, site.origin.url, "file:///page.html"]) {
    expect((await analyze(url)).body.errors[0].message).toContain("a URL of this site");
  }
  for (const url of ["/away", "/site.css", "/missing"]) {
    expect((await analyze(url)).body.errors[0].message).toContain("is not a page");
  }
  expect(strayRequests).toBe(0);
});
