import { ImageError, parseOptions } from "@selvedge/image-url";
import { seededRandom } from "@selvedge/testing";
import sharp from "sharp";
import { expect, it } from "vitest";
import { animatedAvif, encodedParts, gridOf } from "./avif-fixtures.ts";
import {
  animatedPng,
  BLUE,
  bmpOf,
  CLEAR,
  heicSample,
  jpegWithRestarts,
  movingSquare,
  pngChunk,
  RED,
  scene,
  withChunks,
} from "./fixtures.ts";
import { gainMapJpeg } from "./gain-map-fixtures.ts";
import { pipeline, run } from "./harness.ts";

const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 150);

const tagged = (withAlpha = false) =>
  scene(40, 32, withAlpha)
    .withMetadata({ orientation: 6 })
    .withExifMerge({ IFD0: { Copyright: "Example" } })
    .withIccProfile("p3");

const SEEDS = Object.entries({
  "baseline JPEG": await tagged().jpeg().toBuffer(),
  "progressive JPEG": await scene(40, 32).jpeg({ progressive: true }).toBuffer(),
  "CMYK JPEG": await scene(40, 32).toColourspace("cmyk").jpeg({ progressive: true }).toBuffer(),
  "JPEG with restarts": await jpegWithRestarts(await scene(40, 48).png().toBuffer(), 40, 48),
  PNG: await tagged(true).png({ palette: true }).toBuffer(),
  "animated PNG": animatedPng([
    { x: 0, pixels: [RED, RED], dispose: 2 },
    { x: 1, pixels: [BLUE], dispose: 1 },
  ]),
  GIF: await movingSquare("gif", CLEAR),
  WebP: await tagged(true).webp().toBuffer(),
  "animated WebP": await movingSquare("webp", CLEAR),
  "opaque WebP": await scene(40, 32).webp().toBuffer(),
  "AVIF grid": gridOf(Array(4).fill((await encodedParts(scene(32, 16))).colour), 2, [60, 30]),
  "animated AVIF": await animatedAvif(
    [scene(40, 32, true), scene(40, 32, true).flip()],
    [40, 80],
    2,
  ),
  AVIF: await tagged(true).avif({ effort: 0 }).toBuffer(),
  HEIC: heicSample("scene"),
  "HEIC with alpha": heicSample("scene-alpha-10-bit"),
  "LZW TIFF": await scene(12, 12, true).tiff({ compression: "lzw" }).toBuffer(),
  "tiled BigTIFF": await scene(20, 12)
    .tiff({ compression: "deflate", tile: true, tileWidth: 16, tileHeight: 16, bigtiff: true })
    .toBuffer(),
  "PackBits TIFF": await scene(12, 12)
    .toColourspace("grey16")
    .tiff({ compression: "packbits" })
    .toBuffer(),
  "JPEG in a TIFF": await scene(16, 16).tiff().toBuffer(),
  fax: await scene(40, 32)
    .toColourspace("b-w")
    .tiff({ compression: "ccittfax4", bitdepth: 1 })
    .toBuffer(),
  "BMP with masks": bmpOf([8, 8, 16, 6], [0xf00, 0xf0, 0xf, 0xf000], Array(128).fill(0x9c)),
  "BMP with runs": bmpOf(
    [8, 8, 4, 2],
    [0xff, 0xff00],
    [3, 1, 0, 3, 16, 16, 0, 2, 1, 1, 0, 0, 8, 1, 0, 1],
  ),
  "HDR PNG": withChunks(
    await scene(12, 12).toColourspace("rgb16").png().toBuffer(),
    pngChunk("cICP", [9, 16, 0, 1]),
  ),
  "JPEG with a gain map": await gainMapJpeg("Apple"),
});

/** Fails on anything but a result or a refusal that blames the input. Only video decoders may trap. */
function expectNoFault(label: string, job: () => unknown): void {
  try {
    job();
  } catch (error) {
    if (error instanceof ImageError && error.status < 500) {
      if (!error.cause || /AVIF|HEIC/.test(label)) return;
    }
    throw new Error(label, { cause: error });
  }
}

it.each(SEEDS)("survives a damaged %s", (name, seed) => {
  for (let round = 0; round < ROUNDS; round++) {
    const random = seededRandom(round);
    const below = (limit: number) => Math.floor(random() * limit);
    const file = Uint8Array.from(seed);
    for (let edits = 1 + below(4); edits > 0; edits--) {
      // Headers are at the start, or in a TIFF at the end.
      const near = below(Math.min(file.length, 400));
      const at = [near, file.length - 1 - near, below(file.length)][below(3)] ?? 0;
      file[at] = [0, 0xff, below(256), (file[at] ?? 0) ^ (1 << below(8))][below(4)] ?? 0;
    }
    const options =
      ["w=9,h=9,metadata=keep", "w=30,h=9,fit=cover,g=auto,f=webp", "w=50,h=50,f=jpeg"][
        round % 3
      ] ?? "";
    expectNoFault(`${name}, round ${round}`, () => run(file, options));
    if (round % 5 === 0)
      expectNoFault(`${name}, round ${round}`, () =>
        pipeline.polish(file, { mode: "lossless", webp: false }),
      );
  }
});

it("makes a valid image of the promised size from any mix of options", async () => {
  const random = seededRandom(2);
  const pick = (choices: string) =>
    choices.split(" ")[Math.floor(random() * choices.split(" ").length)];
  const size = () => pick("1 2 3 7 17 45");
  for (let round = 0; round < 2 * ROUNDS; round++) {
    const options = [
      `w=${size()}`,
      `h=${size()}`,
      `fit=${pick("contain scale-up cover crop aspect-crop pad squeeze")}`,
      `g=${pick("auto left bottom 0.9x0.1")}`,
      `rotate=${pick("90 180 270")}`,
      `trim=${pick("border 1;0;0;1 (width=1) (height=1) 0;0.4;0.4;0")}`,
      `blur=${pick("0.01 1 9 250")}`,
      `sharpen=${pick("10 (sigma=0.01) (sigma=5)")}`,
      `border=${size()}`,
      `f=${pick("jpeg png gif webp avif")},q=${pick("1 85 100")}`,
      `draw=((url=a,w=${size()},fit=contain,left=${pick("-999 0 999")},repeat=${pick("true x false")}))`,
    ].filter(() => random() < 0.5);
    const [name, file] = SEEDS[round % SEEDS.length] ?? [];
    const { transform } = parseOptions(`x=1,${options}`);
    if (!file || (name === "animated PNG" && transform.areaTrim)) continue;
    const { bytes, width, height } = pipeline.transform(file, transform, [file]);
    const { info } = await sharp(bytes).raw().toBuffer({ resolveWithObject: true });
    expect(info, `${name}: ${options}`).toMatchObject({ width, height });
  }
});
