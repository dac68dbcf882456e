import { startOrigin, startSelvedge } from "@selvedge/testing";
import sharp from "sharp";
import { afterAll, expect, it } from "vitest";

const picture = (width: number, height: number) =>
  sharp({ create: { width, height, channels: 3, background: "#3070c0" } });

// Stored without compression, so that no two of these fit in the queue's capacity together.
const large = await picture(1400, 1200).png({ compressionLevel: 0 }).toBuffer();
const avif = await picture(300, 200).avif({ effort: 0 }).toBuffer();
const understated = await picture(3600, 3000)
  .avif({ effort: 0, chromaSubsampling: "4:2:0" })
  .toBuffer();
understated.set([0, 0, 0, 9, 0, 0, 0, 9], understated.indexOf("ispe") + 8);

const FILES = new Map(
  Object.entries({ "/large.png": large, "/small.avif": avif, "/understated.avif": understated }),
);
const stalled = Promise.withResolvers<() => void>();
const origin = await startOrigin((request, response) => {
  if (request.url !== "/stalled.png") return void response.end(FILES.get(request.url ?? ""));
  response.writeHead(200, { "content-length": large.length }).write(large.subarray(0, 100_000));
  stalled.resolve(() => response.destroy());
});
const selvedge = await startSelvedge({ origin: origin.url, processes: ["images"] });
afterAll(() => Promise.all([selvedge.stop(), origin.close()]));

const get = (path: string) => fetch(`${selvedge.url}/_edge/image/${path}`);
const describeReply = async (path: string) => {
  const response = await get(path);
  const { mediaType, width } = await sharp(await response.bytes()).metadata();
  return `${mediaType} ${width}`;
};

it.each(["avif", "webp", "jpeg", "png", "gif"])(
  "reads AVIF and writes %s in workerd",
  async (format) => {
    expect(await describeReply(`w=90,f=${format}/small.avif`)).toBe(`image/${format} 90`);
  },
);

it("serves every job of a burst that has to queue", async () => {
  const widths = Array.from({ length: 12 }, (_, index) => 50 + index);
  const replies = await Promise.all(
    widths.map((width) => describeReply(`w=${width},f=webp/large.png`)),
  );
  expect(replies).toEqual(widths.map((width) => `image/webp ${width}`));
});

it("serves the next request after a file that lies about its size", async () => {
  const failed = await get("w=5/understated.avif");
  expect([failed.status, failed.headers.get("cf-resized")]).toEqual([422, "err=9516"]);
  expect(await describeReply("w=91/small.avif")).toBe("image/jpeg 91");
});

it("serves others while a source stalls, and frees its room when it breaks off", async () => {
  const waiting = get("w=5/stalled.png");
  const breakOff = await stalled.promise;
  expect(await describeReply("w=92/small.avif")).toBe("image/jpeg 92");
  breakOff();
  expect((await waiting).headers.get("cf-resized")).toBe("err=9402");
  expect(await describeReply("w=93/large.png")).toBe("image/png 93");
});
