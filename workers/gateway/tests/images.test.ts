import { gzipSync } from "node:zlib";
import { MAX_SOURCE_BYTES, MAX_STREAMED_BYTES } from "@selvedge/image-url";
import { startOrigin, type TestOrigin } from "@selvedge/testing";
import sharp from "sharp";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { JPEG, MODERN, photo } from "./photo.ts";
import { always, inTurn, type Site, startSite } from "./site.ts";

const SVG = '<?xml version="1.0"?>\n<!-- logo -->\n<svg xmlns="http://www.w3.org/2000/svg"/>';

const flat = (background: string) =>
  sharp({ create: { width: 200, height: 100, channels: 3, background } });
const [red, blue] = await Promise.all([
  flat("red").png().toBuffer(),
  flat("blue").png().toBuffer(),
]);

let site: Site;
let cdn: TestOrigin;
let stranger: TestOrigin;
let strangerRequests = 0;

beforeAll(async () => {
  stranger = await startOrigin((_, res) => res.end(String(strangerRequests++)));
  cdn = await startOrigin((req, res) => {
    if (req.url === "/public/away") res.writeHead(302, { location: `${stranger.url}/a.jpg` }).end();
    else always(JPEG, photo)(req, res);
  });
  const config = { images: { allowed_origins: [`${cdn.url}/public/`] } };
  site = await startSite({ processes: ["images", "analytics"], config });
  site.route(
    "/photo.jpg",
    always({ ...JPEG, etag: '"p1"', "cache-control": "max-age=86400" }, photo),
  );
});
afterAll(() => Promise.all([site.stop(), cdn.close(), stranger.close()]));

const image = (path: string, headers = {}) => site.get(`/cdn-cgi/image/${path}`, { headers });
const isRed = async ({ bytes }: { bytes: Buffer }) => (await sharp(bytes).stats()).dominant.r > 200;

describe("resizing", () => {
  it("keeps an animation in full colour for a browser that accepts WebP", async () => {
    const frames = sharp([red, blue], { join: { animated: true } });
    site.route("/moving.webp", always({}, await frames.clone().webp().toBuffer()));
    site.route("/moving.gif", always({}, await frames.clone().gif().toBuffer()));
    const served = async (path, headers) => {
      const reply = await image(`width=50/${path}`, headers);
      expect(reply.status, reply.bytes.toString()).toBe(200);
      return [reply.headers["content-type"], reply.headers.vary];
    };
    expect(await served("moving.webp", MODERN)).toEqual(["image/webp", "Accept"]);
    expect(await served("moving.webp", {})).toEqual(["image/gif", "Accept"]);
    expect(await served("moving.gif", MODERN)).toEqual(["image/gif", undefined]);
  });

  it("finds a source that is percent-encoded whole, and searches it for faces", async () => {
    const { status } = await image(
      `w=9,h=9,fit=cover,g=face/${encodeURIComponent("/photo.jpg?v=2")}`,
    );
    expect(status).toBe(200);
  });

  it("answers with Cloudflare's headers", async () => {
    const { headers, bytes } = await image("width=200,format=jpeg/photo.jpg");
    expect(await sharp(bytes).metadata()).toMatchObject({
      format: "jpeg",
      width: 200,
      height: 150,
    });
    expect(headers).toMatchObject({
      "content-type": "image/jpeg",
      "cache-control": "public, max-age=86400",
      "x-content-type-options": "nosniff",
      etag: expect.stringMatching(/^"cf-\w+:p1"$/),
      "cf-resized": expect.stringMatching(`^internal=ok/. .* o=${photo.length} l=${bytes.length}$`),
    });
    const offsets = String(headers["cf-priority-change"])
      .split(", ")
      .map((each) => Number.parseInt(each, 10));
    expect(offsets).toEqual(offsets.toSorted((a, b) => a - b));
    expect(offsets.at(-1)).toBeLessThanOrEqual(bytes.length);
  });

  it("shares one entry between equivalent URLs, and one source between sizes", async () => {
    const seen = site.route("/shared.png", always({}, red));
    const first = await image("width=50,height=20/shared.png", {
      cookie: "id=1",
      authorization: "a",
    });
    expect([first.cache, first.headers["cache-control"]]).toEqual(["MISS", "public, max-age=7200"]);
    for (const path of [
      "/_edge/image/h=20,w=50/shared.png",
      `/cdn-cgi/image/fit=scale-down,w=50,h=20/${site.url}/shared.png`,
      `/cdn-cgi/image/w=50,h=20/${site.origin.url}/shared.png`,
    ]) {
      expect(await site.get(path)).toMatchObject({ cache: "HIT", bytes: first.bytes });
    }
    expect((await image("w=60/shared.png")).headers["cf-resized"]).toContain("ok/h");
    expect((await site.get("/shared.png")).cache).toBe("HIT");
    expect(seen).toHaveLength(1);
    expect(seen[0]?.headers).toMatchObject({ via: "1.1 image-resizing" });
    expect([seen[0]?.headers.cookie, seen[0]?.headers.authorization]).toEqual([
      undefined,
      undefined,
    ]);
  });

  it("follows Accept for format=auto", async () => {
    const accepts = [MODERN.accept, "image/webp", "*/*", "image/avif,image/webp,image/apng"];
    const responses = [];
    for (const accept of accepts) responses.push(await image("w=80,f=auto/photo.jpg", { accept }));
    expect(
      responses.map(({ headers, cache }) => [headers["content-type"], headers.vary, cache]),
    ).toEqual([
      ["image/avif", "Accept", "MISS"],
      ["image/webp", "Accept", "MISS"],
      ["image/jpeg", "Accept", "MISS"],
      ["image/avif", "Accept", "HIT"],
    ]);
  });

  it("answers conditions, ranges and HEAD", async () => {
    const { headers, bytes } = await image("w=90/photo.jpg");
    expect((await image("w=90/photo.jpg", { "if-none-match": headers.etag })).status).toBe(304);
    expect((await image("w=91/photo.jpg", { "if-none-match": headers.etag })).status).toBe(200);
    expect((await image("w=90/photo.jpg", { range: "bytes=0-9" })).bytes).toEqual(
      bytes.subarray(0, 10),
    );
    const head = await site.get("/_edge/image/w=90/photo.jpg", { method: "HEAD" });
    expect(head.headers["content-length"]).toBe(String(bytes.length));
    expect((await site.get("/_edge/image/w=90/photo.jpg", { method: "POST" })).status).toBe(405);
  });

  it("makes sources of unknown length take turns, and serves them all", async () => {
    const padded = Buffer.concat([photo, Buffer.alloc(5_000_000)]);
    site.route("/chunked", (_, res) => res.write(padded, () => res.end()));
    const responses = await Promise.all(
      Array.from({ length: 14 }, (_, n) => image(`w=10/chunked?${n}`)),
    );
    expect(new Set(responses.map(({ status }) => status))).toEqual(new Set([200]));
  });

  it("records the bytes that were saved, on a miss and on a hit", async () => {
    const { bytes } = await image("w=41/photo.jpg");
    await image("w=41/photo.jpg");
    const query = "metrics=requests,imageBytesSaved&filter=path~w=41/";
    await expect
      .poll(async () => (await site.api("GET", `Z/analytics/http?${query}`)).result.rows)
      .toEqual([{ requests: 2, imageBytesSaved: 2 * (photo.length - bytes.length) }]);
  });

  it("does not keep the result of a private source", async () => {
    site.route(
      "/captcha",
      inTurn(...[red, blue].map((body) => always({ "cache-control": "private" }, body))),
    );
    const [first, second] = [await image("w=20/captcha"), await image("w=20/captcha")];
    expect([await isRed(first), await isRed(second), second.cache]).toEqual([
      true,
      false,
      "BYPASS",
    ]);
  });

  it("warns of an option that it cannot honour, also on a hit", async () => {
    for (const _ of [1, 2]) {
      expect((await image("w=30,segment=foreground/photo.jpg")).headers.warning).toMatch(
        /^cf-images 299 "/,
      );
    }
  });

  it.each([
    ["plain", always({ "content-type": "text/plain" }, SVG)],
    ["gzipped", always({ "content-encoding": "gzip" }, gzipSync(SVG))],
  ])("passes a %s SVG through under a policy that forbids scripts", async (name, handler) => {
    site.route(`/${name}.svg`, handler);
    const { text, headers } = await image(`w=10/${name}.svg`);
    expect([text, headers["content-type"]]).toEqual([SVG, "image/svg+xml"]);
    expect(headers["content-security-policy"]).toMatch(/^default-src 'none';.* sandbox$/);
  });
});

describe("purging", () => {
  it.each([
    ["its source", "w=20/a.png", "/a.png", { files: ["/a.png"] }],
    ["its source's tag", "w=20/b.png", "/b.png", { tags: ["picture"] }],
    ["the target of its source's redirect", "w=20/moved", "/c.png", { files: ["/c.png"] }],
    ["its overlay", "w=20,draw=((url=%2Fd.png))/photo.jpg", "/d.png", { files: ["/d.png"] }],
  ])("renews a result with %s", async (_, path, source, purge) => {
    site.route("/moved", always({ location: "/c.png" }, "", 302));
    site.route(
      source,
      inTurn(...[red, blue].map((body) => always({ "cache-tag": "picture" }, body))),
    );
    const before = await image(path);
    expect([await isRed(before), (await image(path)).cache]).toEqual([true, "HIT"]);
    const body = "files" in purge ? { files: purge.files.map((file) => site.url + file) } : purge;
    await site.api("POST", "Z/purge_cache", body);
    const after = await image(path, { "if-none-match": before.headers.etag });
    expect([after.cache, await isRed(after)]).toEqual(["MISS", false]);
  });
});

describe("sources", () => {
  it("are taken from allowed origins, and from nowhere else", async () => {
    expect((await image(`w=10/${cdn.url}/public/a.jpg`)).status).toBe(200);
    for (const path of [
      `w=10/${stranger.url}/a.jpg`,
      `w=10/${cdn.url}/publicity/a.jpg`,
      `w=10/${cdn.url}/public/..%2fsecret.jpg`,
      `w=10/${cdn.url}/public/away`,
      `w=10,onerror=redirect/${stranger.url}/a.jpg`,
      `w=10,draw=((url=${encodeURIComponent(`${stranger.url}/a.jpg`)}))/photo.jpg`,
    ]) {
      expect(await image(path)).toMatchObject({
        status: 403,
        headers: { "cf-resized": "err=9401" },
      });
    }
    expect(strangerRequests).toBe(0);
  });

  it("stay behind the firewall rules that guard them, also once cached", async () => {
    const expression = 'http.request.uri.path eq "/staff.png" and http.user_agent ne "staff"';
    const rules = [{ expression, action: "block" }];
    await site.api("PUT", "Z/rulesets/phases/http_request_firewall_custom/entrypoint", { rules });
    site.route("/staff.png", always({}, red));
    site.route("/to-staff", always({ location: "/staff.png" }, "", 302));
    for (const path of [
      "w=9/staff.png",
      "w=9/to-staff",
      "w=9,draw=((url=%2Fstaff.png))/photo.jpg",
    ]) {
      expect((await image(path, { "user-agent": "staff" })).status).toBe(200);
      expect((await image(path)).status).toBe(403);
    }
  });

  it("may redirect ten times", async () => {
    site.route("/hop", (req, res) => {
      const left = Number(req.url?.split("?")[1]);
      res.writeHead(302, { location: left > 1 ? `/hop?${left - 1}` : "/photo.jpg" }).end();
    });
    expect((await image("w=10/hop?10")).status).toBe(200);
    expect((await image("w=10/hop?11")).headers["cf-resized"]).toBe("err=9421");
  });

  const broken =
    (length: number): ReturnType<typeof always> =>
    (_, res) =>
      res
        .writeHead(200, { "content-length": length })
        .write(photo.subarray(0, 5000), () => res.destroy());
  it.each([
    ["missing", always({}, "", 410), 404, 9404],
    ["forbidden", always({}, "", 403), 403, 9408],
    ["failing", always({}, "", 500), 502, 9509],
    ["dead", inTurn((req) => req.socket.destroy()), 502, 9505],
    ["text", always(JPEG, "<html><svg></svg>"), 415, 9412],
    ["empty", always(JPEG, ""), 415, 9412],
    ["truncated", always(JPEG, photo.subarray(0, 300)), 422, 9516],
    ["damaged", always({}, Buffer.concat([red.subarray(0, 12), Buffer.alloc(200)])), 422, 9516],
    ["largest", broken(MAX_STREAMED_BYTES), 502, 9402],
    ["huge", broken(MAX_STREAMED_BYTES + 1), 413, 9402],
    ["circular", always({ location: "/_edge/image/w=1/circular" }, "", 301), 508, 9403],
    ["ftp", always({ location: "ftp://127.0.0.1/a" }, "", 301), 403, 9419],
    ["aimless", always({}, "", 302), 400, 9420],
  ])("give Cloudflare's error when %s", async (name, handler, status, code) => {
    site.route(`/${name}`, handler);
    expect(await image(`w=10/${name}`)).toMatchObject({
      status,
      text: expect.stringMatching(`^ERROR ${code}: `),
      headers: {
        "cf-resized": `err=${code}`,
        "cache-control": "no-store",
        "x-request-id": expect.any(String),
      },
    });
  });

  it.each([
    ["of known length", MAX_STREAMED_BYTES, true],
    ["of unknown length", MAX_SOURCE_BYTES, false],
  ])("%s are read up to their limit, and no further", async (_, limit, isKnown) => {
    const outcomes = [];
    for (const length of [limit, limit + 1]) {
      site.route(`/padded-${length}`, (_, res) => {
        res.writeHead(200, {
          "cache-control": "no-store",
          ...(isKnown && { "content-length": length }),
        });
        res.end(Buffer.concat([photo], length));
      });
      outcomes.push((await image(`w=10/padded-${length}`)).status);
    }
    expect(outcomes).toEqual([200, 413]);
  });

  it("refuse bad options and loops before fetching anything", async () => {
    expect(await image("width=wide/photo.jpg")).toMatchObject({
      status: 400,
      headers: { "cf-resized": "err=9401" },
    });
    expect((await image("w=10/photo.jpg", { via: "1.1 image-resizing" })).status).toBe(508);
    expect((await image("w=10/cdn-cgi/image/w=20/photo.jpg")).status).toBe(508);
  });

  it("are redirected to with onerror", async () => {
    site.route("/scan.bmp", always({}, "BM"));
    expect(await image("w=10,onerror=redirect/scan.bmp?v=1")).toMatchObject({
      status: 307,
      headers: { location: `${site.url}/scan.bmp?v=1`, "cf-not-resized": "err=9412" },
    });
  });
});

it("rewrites the site's own image URLs in HTML when told to", async () => {
  const page = (prefix: string) =>
    `<img src="${prefix}w=1/a.jpg?a&amp;b" srcset="${prefix}w=1,q=2/a.jpg 1x,${site.url}${prefix}w=2/a.jpg 2x">` +
    '<img src="https://other.example/cdn-cgi/image/w=1/a.jpg"><p>/cdn-cgi/image/w=1/a.jpg</p>';
  site.route("/gallery", always({ "content-type": "text/html" }, page("/cdn-cgi/image/")));
  expect((await site.get("/gallery")).text).toBe(page("/cdn-cgi/image/"));
  await site.set("rewrite_image_urls", "on");
  expect((await site.get("/gallery")).text).toBe(page("/_edge/image/"));
});
