import sharp, { type Sharp } from "sharp";
import { describe, expect, it } from "vitest";
import { jpegWithRestarts, paint, scene, WHITE } from "./fixtures.ts";
import { pipeline, pixelsOf, psnr, render, run, similarity } from "./harness.ts";

const photo = await scene().png().toBuffer();
const translucent = await scene(240, 160, true).png().toBuffer();

describe("reading", () => {
  const odd = () => scene(243, 157);
  const SOURCES: [string, Sharp, number][] = [
    ["baseline JPEG", odd().jpeg(), 44],
    ["baseline 4:4:4 JPEG", odd().jpeg({ chromaSubsampling: "4:4:4" }), 55],
    ["progressive JPEG", odd().jpeg({ progressive: true }), 44],
    ["JPEG with tuned scans", odd().jpeg({ mozjpeg: true, chromaSubsampling: "4:4:4" }), 55],
    ["grey JPEG", odd().toColourspace("b-w").jpeg({ progressive: true }), 55],
    ["JPEG of one pixel", scene(1, 1).jpeg(), 45],
    ["CMYK JPEG with a profile", odd().withIccProfile("cmyk").jpeg(), 33],
    ["CMYK JPEG without one", odd().toColourspace("cmyk").jpeg(), 31],
    ["Display P3 JPEG", odd().withIccProfile("p3").jpeg(), 43],
    ["Display P3 PNG", odd().withIccProfile("p3").png(), 50],
    ["Display P3 WebP", odd().withIccProfile("p3").webp({ lossless: true }), 50],
    ["Display P3 AVIF", odd().withIccProfile("p3").avif({ effort: 0 }), 45],
    ["interlaced PNG", sharp(translucent).png({ progressive: true }), Infinity],
    ["palette PNG", sharp(translucent).png({ palette: true, effort: 1 }), Infinity],
    ["16-bit PNG", odd().toColourspace("rgb16").png(), 50],
    ["GIF", odd().gif({ effort: 1 }), Infinity],
    ["lossy WebP with alpha", sharp(translucent).webp(), 50],
    ["lossy WebP", odd().webp(), 50],
    ["4:2:0 AVIF", odd().avif({ effort: 0, chromaSubsampling: "4:2:0" }), 45],
    ["12-bit AVIF", odd().avif({ effort: 0, bitdepth: 12 }), 45],
    ["lossless AVIF", odd().avif({ effort: 0, lossless: true }), Infinity],
    ["lossless WebP", odd().webp({ lossless: true }), Infinity],
    ["10-bit AVIF with alpha", sharp(translucent).avif({ effort: 0, bitdepth: 10 }), 45],
    ["TIFF", odd().tiff({ compression: "none" }), Infinity],
    ["LZW TIFF with alpha", sharp(translucent).tiff({ compression: "lzw" }), Infinity],
    [
      "tiled BigTIFF",
      odd().tiff({
        compression: "deflate",
        tile: true,
        tileWidth: 64,
        tileHeight: 48,
        bigtiff: true,
      }),
      Infinity,
    ],
    ["16-bit TIFF", odd().toColourspace("rgb16").tiff({ compression: "deflate" }), 50],
    ["grey PackBits TIFF", odd().toColourspace("b-w").tiff({ compression: "packbits" }), Infinity],
    ["JPEG in a TIFF", odd().tiff({ compression: "jpeg" }), 44],
    [
      "fax",
      odd().toColourspace("b-w").tiff({ compression: "ccittfax4", bitdepth: 1, miniswhite: true }),
      Infinity,
    ],
    ["CMYK TIFF", odd().withIccProfile("cmyk").tiff({ compression: "lzw" }), 33],
    ["panorama", scene(16_500, 8).png(), Infinity],
  ];

  it.each(SOURCES)("decodes %s as sharp does", async (_, image, decibels) => {
    const file = await image.toBuffer();
    expect(psnr(await render(file, "q=100"), await pixelsOf(file))).toBeGreaterThanOrEqual(
      decibels,
    );
  });

  it("follows restart markers", async () => {
    // Long enough that the file is read in several stretches.
    const file = await jpegWithRestarts(
      await scene(2400, 1600).png({ compressionLevel: 0 }).toBuffer(),
      2400,
      1600,
    );
    expect(file.length).toBeGreaterThan(2 * 65_536);
    expect(await similarity(run(file, "f=jpeg,q=100").bytes, file)).toBeGreaterThan(44);
  });

  it("does not alias when it shrinks a JPEG while decoding it", async () => {
    // Rings that grow finer outwards. Beyond the result's resolution they must fade to flat grey.
    const rings = paint(1024, 1024, (x, y) =>
      Array(3).fill(128 + 120 * Math.cos((x * x + y * y) / 1024)),
    );
    const file = await rings.jpeg({ quality: 95 }).toBuffer();
    for (const width of [250, 120, 60]) {
      const exact = sharp(file).resize({ width, fastShrinkOnLoad: false });
      const full = sharp(await sharp(file).png().toBuffer()).resize(width);
      const ours = psnr(await render(file, `w=${width}`), await pixelsOf(full));
      expect(ours).toBeGreaterThan(Math.min(38, await similarity(exact, full)));
    }
  });

  it("lets no hidden colour bleed into an edge", async () => {
    const disc = paint(200, 200, (x, y) =>
      Math.hypot(x - 100, y - 100) < 70 ? WHITE : [0, 255, 0, 0],
    );
    const file = await disc.png().toBuffer();
    for (const options of ["w=37", "w=333,fit=contain", "blur=20", "w=50,sharpen=3"]) {
      const { data } = await render(file, options);
      const tinted = data.filter((value, at) => at % 4 === 0 && data[at + 3] !== 0 && value < 250);
      expect(tinted.length, options).toBe(0);
    }
  });
});

describe("writing", () => {
  it.each([
    ["f=jpeg", { format: "jpeg", isProgressive: true, chromaSubsampling: "4:2:0" }, 38],
    ["f=jpeg,q=95", { format: "jpeg", chromaSubsampling: "4:4:4" }, 42],
    ["f=baseline-jpeg", { format: "jpeg", isProgressive: false }, 38],
    ["f=webp", { format: "webp" }, 38],
    ["f=webp,q=100", { format: "webp" }, Infinity],
    ["f=avif", { format: "heif", compression: "av1" }, 37],
    ["f=png", { format: "png", isPalette: false, hasAlpha: false }, Infinity],
    ["f=png,q=80", { format: "png", isPalette: true }, 29],
    ["f=gif", { format: "gif" }, 29],
  ])("encodes %s", async (options, traits, decibels) => {
    const { bytes, contentType } = run(photo, options);
    expect(await sharp(bytes).metadata()).toMatchObject({ ...traits, mediaType: contentType });
    expect(await similarity(bytes, photo)).toBeGreaterThanOrEqual(decibels);
  });

  it.each(["webp", "avif", "png", "png,q=80"])("keeps transparency in %s", async (format) => {
    const { bytes } = run(translucent, `f=${format}`);
    expect((await pixelsOf(bytes)).at(0, 0)[3]).toBe(0);
    expect(await similarity(bytes, translucent)).toBeGreaterThan(30);
  });

  it("puts a transparent picture on white for JPEG", async () => {
    const onWhite = sharp(translucent).flatten({ background: "white" });
    expect(await similarity(run(translucent, "f=jpeg").bytes, onWhite)).toBeGreaterThan(38);
  });

  it("keeps a classic format, and otherwise picks by transparency", async () => {
    const typeFor = async (image: Sharp, options = "w=50") =>
      run(await image.toBuffer(), options).contentType;
    expect(await typeFor(scene().png())).toBe("image/png");
    expect(await typeFor(scene().gif({ effort: 1 }))).toBe("image/gif");
    expect(await typeFor(scene().jpeg())).toBe("image/jpeg");
    expect(await typeFor(scene().webp())).toBe("image/jpeg");
    expect(await typeFor(sharp(translucent).webp())).toBe("image/png");
    expect(await typeFor(scene().jpeg(), "w=50,h=50,fit=pad,background=transparent")).toBe(
      "image/png",
    );
  });

  it("writes a tiny JPEG as baseline", async () => {
    const { bytes, scanOffsets } = run(photo, "w=40,f=jpeg");
    expect([(await sharp(bytes).metadata()).isProgressive, scanOffsets]).toEqual([
      false,
      undefined,
    ]);
  });

  it("gives offsets at which a progressive JPEG is ever more complete", async () => {
    const { bytes, scanOffsets = [] } = run(photo, "f=jpeg");
    const [header = 0, preview, sharpEnough] = scanOffsets;
    expect([...bytes.subarray(header, header + 2)]).toEqual([0xff, 0xda]);
    const upTo = (end?: number) =>
      similarity(Uint8Array.of(...bytes.subarray(0, end), 0xff, 0xd9), photo);
    expect(await upTo(preview)).toBeGreaterThan(20);
    expect(await upTo(sharpEnough)).toBeGreaterThan((await upTo(preview)) + 5);
    expect(await similarity(bytes, photo)).toBeGreaterThan(await upTo(sharpEnough));
  });

  it("describes a result as JSON", async () => {
    const file = await scene().withMetadata({ orientation: 6 }).jpeg().toBuffer();
    const { bytes, contentType } = run(file, "w=80,f=json");
    expect(contentType).toBe("application/json");
    expect(JSON.parse(new TextDecoder().decode(bytes))).toEqual({
      width: 80,
      height: 120,
      original: { file_size: file.length, width: 160, height: 240, format: "image/jpeg" },
    });
  });
});

it("makes a thumbnail of the upright picture's luma on white", async () => {
  const file = await sharp(translucent).withMetadata({ orientation: 8 }).png().toBuffer();
  const upright = sharp(file).autoOrient().flatten({ background: "white" });
  const { at } = await pixelsOf(sharp(await upright.toBuffer()).resize(64, 64, { fit: "fill" }));
  const errors = [...pipeline.thumbnail(file)].map((luma, index) => {
    const [red = 0, green = 0, blue = 0] = at(index % 64, Math.floor(index / 64));
    return Math.abs(luma - (0.299 * red + 0.587 * green + 0.114 * blue));
  });
  expect(errors).toHaveLength(64 * 64);
  expect(Math.max(...errors)).toBeLessThan(4);
});
