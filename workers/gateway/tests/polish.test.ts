import sharp from "sharp";
import { afterAll, beforeAll, expect, it } from "vitest";
import { JPEG, MODERN, photo } from "./photo.ts";
import { always, type Site, startSite } from "./site.ts";

let site: Site;

beforeAll(async () => {
  site = await startSite({ processes: ["images"] });
  site.route(
    "/photo.jpg",
    always({ ...JPEG, etag: '"p1"', "cache-control": "max-age=86400" }, photo),
  );
});
afterAll(() => site.stop());

const image = (path: string) => site.get(`/cdn-cgi/image/${path}`);
const pixels = (bytes: Buffer) => sharp(bytes).removeAlpha().toColourspace("srgb").raw().toBuffer();

it("shrinks an image without changing a pixel", async () => {
  await site.set("polish", "lossless");
  const loose = await sharp(photo).png({ compressionLevel: 0 }).toBuffer();
  const seen = site.route(
    "/loose.png",
    always({ "content-type": "image/png", etag: '"l"' }, loose),
  );
  const { bytes, headers } = await site.get("/loose.png");
  expect(bytes.length).toBeLessThan(loose.length);
  expect((await pixels(bytes)).equals(await pixels(loose))).toBe(true);
  expect(headers["cf-polished"]).toBe(`ok, origFmt=png, origSize=${loose.length}`);
  expect(await site.get("/loose.png")).toMatchObject({ cache: "HIT", bytes });
  expect(
    (await site.get("/loose.png", { headers: { "if-none-match": headers.etag } })).status,
  ).toBe(304);
  expect(seen).toHaveLength(1);
});

it("shrinks an image of unknown length from the first request on", async () => {
  const loose = await sharp(photo).png({ compressionLevel: 0 }).toBuffer();
  site.route("/chunked.png", (_, res) =>
    res.writeHead(200, { "content-type": "image/png" }).end(loose),
  );
  expect((await site.get("/chunked.png")).bytes.length).toBeLessThan(loose.length);
});

it("takes a file up to its limit, and leaves a larger one", async () => {
  await site.set("polish", "lossy");
  const lengths = [];
  for (const length of [16_000_000, 16_000_001]) {
    const headers = { ...JPEG, "content-length": String(length) };
    site.route(`/padded-${length}.jpg`, always(headers, Buffer.concat([photo], length)));
    lengths.push((await site.get(`/padded-${length}.jpg`)).bytes.length);
  }
  expect(lengths[0]).toBeLessThan(photo.length);
  expect(lengths[1]).toBe(16_000_001);
});

it("sends WebP only to browsers that accept it", async () => {
  await site.set("polish", "lossy");
  await site.set("webp", "on");
  const [modern, classic] = [
    await site.get("/photo.jpg", { headers: MODERN }),
    await site.get("/photo.jpg"),
  ];
  expect(modern.headers).toMatchObject({ "content-type": "image/webp", vary: "Accept" });
  expect(classic.headers).toMatchObject({
    ...JPEG,
    vary: "Accept",
    "cf-priority-change": expect.any(String),
  });
  expect(classic.bytes.length).toBeLessThan(photo.length);
  expect(modern.headers.etag).not.toBe(classic.headers.etag);
});

it.each([
  ["corrupt", JPEG, photo.subarray(0, 300), "status=cannot_optimize"],
  ["protected", { ...JPEG, "cache-control": "max-age=60, no-transform" }, photo, undefined],
  ["private", { ...JPEG, "cache-control": "private" }, photo, undefined],
])("leaves a %s image as it is", async (name, headers, body, note) => {
  site.route(`/${name}.jpg`, always(headers, body));
  for (const _ of [1, 2]) {
    const response = await site.get(`/${name}.jpg`);
    expect([response.bytes.equals(body), response.headers["cf-polished"]]).toEqual([true, note]);
  }
});

it("serves originals and cached results while the images Worker is down", async () => {
  await expect.poll(async () => (await image("w=33/photo.jpg")).reason).toBe("fresh");
  await site.processes.images?.stop();
  site.route("/late.jpg", always(JPEG, photo));
  expect((await site.get("/late.jpg")).bytes.equals(photo)).toBe(true);
  expect((await image("w=33/photo.jpg")).cache).toBe("HIT");
  expect(await image("w=34/photo.jpg")).toMatchObject({
    status: 502,
    headers: { "cf-resized": "err=9517" },
  });
});
