import { startOrigin } from "@selvedge/testing";
import sharp from "sharp";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { JPEG, photo } from "./photo.ts";
import { at, FIREWALL, ORIGIN, PATH, REDIRECT, REWRITE, rewrite, rule, rulesOf } from "./rules.ts";
import { always, inTurn, startSite } from "./site.ts";

const FRESH = { "cache-control": "max-age=600" };
const IMAGE = { ...JPEG, ...FRESH };
const square = await sharp(photo).resize(300, 300).toBuffer();

let site;
let writer;
const put = rulesOf(() => site);

beforeAll(async () => {
  writer = await startOrigin((_, res) => res.writeHead(303, { location: "/thread" }).end());
  site = await startSite({
    processes: ["images"],
    config: { origins: { writer: { urls: [writer.url] } } },
  });
});
afterAll(() => Promise.all([site.stop(), writer.close()]));

const under = (folder) => `starts_with(${PATH}, "${folder}")`;
const prefix = (expression, folder) =>
  rewrite(expression, { expression: `concat("${folder}", ${PATH})` });
const toWriter = (expression) => rule("route", expression, { origin: { host: "writer" } });
const purge = (body) => site.api("POST", "Z/purge_cache", body);
const cached = (path) =>
  expect.poll(async () => (await site.get(path)).cache, { timeout: 10_000 }).toBe("HIT");

async function heightOf(path) {
  const { status, bytes } = await site.get(path);
  return status === 200 ? (await sharp(bytes).metadata()).height : status;
}

describe("an image URL", () => {
  it.each([
    ["the whole site into a folder", prefix("true", "/site"), "/site/a.jpg"],
    ["all else to an app", rewrite(`not ${under("/b.")}`, { value: "/index.html" }), "/b.jpg"],
    ["each image to the resizer", prefix("true", "/cdn-cgi/image/width=8"), "/c.jpg"],
  ])("works under a rule that rewrites %s", async (_, catchAll, file) => {
    site.route(file, always(IMAGE, photo));
    await put(REWRITE, catchAll);
    expect(await heightOf(`/_edge/image/width=40${file.slice(-6)}`)).toBe(30);
  });

  it("follows a relative redirect from the URL that was asked for", async () => {
    site.route("/site/old.jpg", always({ location: "new.jpg" }, "", 302));
    site.route("/site/new.jpg", always(IMAGE, photo));
    await put(REWRITE, prefix(`ends_with(${PATH}, ".jpg") and not ${under("/_edge")}`, "/site"));
    expect(await heightOf("/_edge/image/width=40/old.jpg")).toBe(30);
    await cached("/_edge/image/width=40/old.jpg");
  });

  it.each([
    ["files", "/one/a.jpg", (path) => site.url + path],
    ["prefixes", "/two/a.jpg", () => "127.0.0.1/two/"],
  ])("is purged by %s that name its source as visitors do", async (kind, path, target) => {
    site.route(`/store${path}`, inTurn(always(IMAGE, photo), always(IMAGE, square)));
    await put(REWRITE, prefix(at(path), "/store"));
    await cached(`/_edge/image/width=40${path}`);
    await purge({ [kind]: [target(path)] });
    expect(await heightOf(`/_edge/image/width=40${path}`)).toBe(40);
  });

  it("is purged, with its source, by the URL that is rewritten to it", async () => {
    site.route("/full.jpg", always(IMAGE, photo));
    await put(REWRITE, rewrite(at("/thumb.jpg"), { value: "/_edge/image/width=40/full.jpg" }));
    await cached("/thumb.jpg");
    await purge({ files: [`${site.url}/thumb.jpg`] });
    expect((await site.get("/thumb.jpg")).reason).toBe("purged");
  });

  it("does not take the place of an upload to the file", async () => {
    site.route("/photos/up.jpg", always({}, "", 201));
    await put(REWRITE, prefix(under("/photos/"), "/_edge/image/width=40"));
    expect((await site.get("/photos/up.jpg", { method: "PUT", body: photo })).status).toBe(201);
  });

  it.each([
    [FIREWALL, rule("block", `not ${under("/en/")}`)],
    [
      REDIRECT,
      rule("redirect", `not ${under("/en/")}`, {
        from_value: { target_url: { expression: `concat("/en", ${PATH})` } },
      }),
    ],
  ])("is put in no page where %s would keep it from the resizer", async (phase, catchAll) => {
    site.route("/en/", always({ "content-type": "text/html" }, '<html><img src="a.jpg">'));
    site.route("/en/a.jpg", always(IMAGE, photo));
    await site.set("responsive_images", "on");
    await expect.poll(async () => (await site.get("/en/")).text).toContain("srcset");
    await put(phase, catchAll);
    const { text } = await site.get("/en/");
    await site.set("responsive_images", "off");
    expect(text).not.toContain("srcset");
  });
});

describe("WebDAV's Destination", () => {
  const move = (from, destination) => site.get(from, { method: "MOVE", headers: { destination } });

  it("is rewritten as its URL would be, and is then out of date by either name", async () => {
    const moves = site.route("/store/dav/a.csv", always({}, "", 201));
    site.route("/store/dav/b%20c.csv", inTurn(always(FRESH, "old"), always(FRESH, "new")));
    await put(REWRITE, prefix(under("/dav/"), "/store"));
    await cached("/store/dav/b%20c.csv");
    await move("/dav/a.csv", `${site.url}/dav/b%20c.csv`);
    await move("/dav/a.csv", "/dav/d.csv");
    await move("/dav/a.csv", "https://elsewhere.test/dav/e.csv");
    expect(moves.map(({ headers }) => headers.destination)).toEqual([
      `${site.url}/store/dav/b%20c.csv`,
      "/store/dav/d.csv",
      "https://elsewhere.test/dav/e.csv",
    ]);
    expect((await site.get("/store/dav/b%20c.csv")).text).toBe("new");
  });

  it("is refused if it is on another origin, or cannot be rewritten safely", async () => {
    const moves = site.route("/store/dav/a.csv", always({}, "", 201));
    await put(REWRITE, prefix(under("/dav/"), "/store"));
    await put(ORIGIN, toWriter(under("/app/")));
    expect((await move("/dav/a.csv", "/app/a.csv")).status).toBe(502);
    expect((await move("/dav/a.csv", "/dav/..%2fa.csv")).status).toBe(400);
    expect(moves).toEqual([]);
  });
});

describe("the page that a form leads to is fetched again", () => {
  it("if its URL is rewritten", async () => {
    site.route("/site/comment", always({ location: "/post" }, "", 303));
    site.route("/site/post", inTurn(always(FRESH, "before"), always(FRESH, "after")));
    await put(REWRITE, prefix("true", "/site"));
    await cached("/post");
    await site.get("/comment", { method: "POST", body: "a" });
    expect((await site.get("/post")).text).toBe("after");
  });

  it("if writes go to another origin", async () => {
    site.route("/thread", inTurn(always(FRESH, "before"), always(FRESH, "after")));
    await put(ORIGIN, toWriter('http.request.method eq "POST"'));
    await cached("/thread");
    await site.get("/reply", { method: "POST", body: "a" });
    expect((await site.get("/thread")).text).toBe("after");
  });
});

it("a server that adds a slash to a folder's name leads to the visitor's name for it", async () => {
  const location = `${site.url}/site/guide/?a=1`;
  site.route("/site/guide", always({ location, ...FRESH }, "", 301));
  await put(REWRITE, prefix(`not ${under("/site/")}`, "/site"));
  expect((await site.get("/guide?a=1")).headers.location).toBe(`${site.url}/guide/?a=1`);
  expect((await site.get("/site/guide?a=1")).headers.location).toBe(location);
});
