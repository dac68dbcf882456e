import { parseOptions } from "@selvedge/image-url";
import sharp from "sharp";
import { describe, expect, it } from "vitest";
import { bigEndian, concat, latin1 } from "../src/bytes.ts";
import { openSource, readFrame } from "../src/decode.ts";
import { Engines } from "../src/engine/engines.ts";
import { MAX_PARTS } from "../src/formats/format.ts";
import { ImagePipeline, MAX_FRAMES, MAX_RESULT_BYTES } from "../src/index.ts";
import { planJob } from "../src/plan.ts";
import { readSource } from "../src/source.ts";
import { transformImage } from "../src/transform.ts";
import { emptyPng, flat, noise, RED, scene, sparseGif } from "./fixtures.ts";
import { modules, run, similarity } from "./harness.ts";

const refusal = (code: number, status: number, message = "") =>
  expect.objectContaining({ code, status, message: expect.stringContaining(message) });
const tooLarge = (message: string) => refusal(9413, 403, message);

describe("refusals", () => {
  it.each([
    ["an empty file", "", refusal(9412, 415)],
    ["HTML", "<!doctype html>", refusal(9412, 415)],
    ["a TIFF with no page", "II*\0\x08\0\0\0", refusal(9516, 422, "no size")],
    ["a HEIC with no picture", "\0\0\0\x18ftypheic\0\0\0\0mif1heic", refusal(9516, 422, "no meta")],
  ])("names %s", (_, text, error) => {
    expect(() => run(latin1(text), "w=10")).toThrow(error);
  });

  it.each([
    ["jpeg", {}],
    ["jpeg", { progressive: true }],
    ["png", {}],
    ["gif", { effort: 1 }],
    ["webp", {}],
    ["avif", { effort: 0 }],
    ["tiff", {}],
  ] as const)("reports %s %o that is cut off", async (format, options) => {
    const file = await scene().toFormat(format, options).toBuffer();
    for (const length of [30, file.length / 2, file.length - (format === "tiff" ? 400 : 20)]) {
      expect(() => run(file.subarray(0, length), "w=10")).toThrow(refusal(9516, 422));
    }
  });

  it("reports a cut-off JPEG even if the part that is asked for is there", async () => {
    const file = await scene().jpeg().toBuffer();
    expect(() => run(file.subarray(0, -200), "trim.height=8")).toThrow(refusal(9516, 422));
  });
});

describe("limits", () => {
  const describeOnly =
    (file: Uint8Array, options = "") =>
    () =>
      run(file, `${options},f=json`);

  it("bounds a source's area", () => {
    expect(describeOnly(emptyPng(10_000, 10_000))).not.toThrow();
    expect(describeOnly(emptyPng(10_000, 10_001))).toThrow(tooLarge("100 megapixels"));
    expect(describeOnly(emptyPng(0, 5))).toThrow(tooLarge("no pixels"));
    expect(() => run(emptyPng(8000, 8000), "w=9,draw=((url=a,w=9))", emptyPng(8000, 8000))).toThrow(
      tooLarge("overlays"),
    );
  });

  it("bounds a result's area, and its sides as each format does", async () => {
    expect(describeOnly(emptyPng(9, 9), "w=10000,h=10001,fit=pad")).toThrow(
      tooLarge("100 megapixels"),
    );
    const dot = await flat(9, 9, RED).removeAlpha().png().toBuffer();
    const strip = (width: number, format: string) => run(dot, `w=${width},h=1,fit=pad,f=${format}`);
    expect(strip(16_383, "webp").contentType).toBe("image/webp");
    expect(strip(16_384, "webp").warnings).toEqual(["The image is too large for WebP"]);
    expect(strip(65_500, "jpeg").width).toBe(65_500);
    expect(() => strip(65_501, "jpeg")).toThrow(tooLarge("65500 pixels"));
  });

  it("bounds the parts of a file", () => {
    expect(describeOnly(sparseGif(1, 1, MAX_PARTS))).not.toThrow();
    expect(describeOnly(sparseGif(1, 1, MAX_PARTS + 1))).toThrow(tooLarge("parts"));
  });

  it("passes a long animation on, and refuses a longer one", () => {
    expect(run(sparseGif(2, 2, MAX_FRAMES), "w=1")).toMatchObject({ width: 1, warnings: [] });
    const passedOn = { warnings: [expect.stringContaining("served as it is")] };
    expect(run(sparseGif(2, 2, MAX_FRAMES + 1), "w=1")).toMatchObject({ width: 2, ...passedOn });
    expect(run(sparseGif(1000, 1000, 50), "w=1,trim.height=1").warnings).toEqual([]);
    expect(run(sparseGif(1000, 1000, 51), "w=1")).toMatchObject({
      bytes: sparseGif(1000, 1000, 51),
      ...passedOn,
    });
    expect(run(sparseGif(1000, 1000, 100), "w=1")).toMatchObject(passedOn);
    expect(() => run(sparseGif(1000, 1000, 101), "w=1")).toThrow(tooLarge("101 frames"));
    expect(() => run(sparseGif(2, 2, 51), "w=1000,fit=contain")).toThrow(tooLarge("51 frames"));
  });

  it.each([
    ["an interlaced PNG", emptyPng(6000, 6000, true), "w=10"],
    ["an enlargement", emptyPng(9, 9), "w=9000,fit=contain"],
    ["a filter over many wide rows", emptyPng(9, 9000), "w=12000,h=1,fit=squeeze"],
  ])("refuses %s for its memory without starting a module", (_, file, options) => {
    const fresh = new ImagePipeline(modules);
    expect(() => fresh.transform(file, parseOptions(options).transform)).toThrow(
      tooLarge("MB of memory"),
    );
    expect(fresh.peakMemory).toBe(0);
    expect(describeOnly(file, options)).not.toThrow();
  });

  it("falls back to a cheaper format, and at last to the source's own pixels", async () => {
    const file = await flat(9000, 7000, RED).jpeg({ optimiseCoding: false }).toBuffer();
    const [avif, webp] = ["AVIF", "WebP"].map((name) => `The image is too large for ${name}`);
    expect(run(file, "f=webp,q=100,w=1800")).toMatchObject({
      contentType: "image/jpeg",
      warnings: [webp],
    });
    expect(run(file, "f=avif,q=99")).toMatchObject({
      width: 9000,
      warnings: [avif, webp, expect.stringContaining("unchanged")],
    });
    expect(() => run(file, "f=avif,q=99,blur=9")).toThrow(tooLarge("MB of memory"));
  });

  it("bounds a result's bytes, and is well afterwards", async () => {
    const padded = (length: number) => {
      const file = concat([
        sparseGif(2, 2, MAX_FRAMES + 1).subarray(0, -1),
        [0x21, 0xfe],
        new Uint8Array(length).fill(255),
        [0, 0x3b],
      ]);
      return () => run(file, "w=1").bytes.length;
    };
    const room =
      256 * Math.floor((MAX_RESULT_BYTES - sparseGif(2, 2, MAX_FRAMES + 1).length - 3) / 256);
    expect(padded(room)()).toBeGreaterThan(MAX_RESULT_BYTES - 256);
    expect(padded(room + 256)).toThrow(tooLarge("30 MB"));
    const tile = await noise(3000, 8).png().toBuffer();
    expect(() => run(tile, "w=3000,h=3400,fit=pad,draw=((url=a,repeat=true))", tile)).toThrow(
      tooLarge("30 MB"),
    );
    expect(run(tile, "w=375").height).toBe(1);
  });
});

describe("after a trap", async () => {
  const photo = await scene().png().toBuffer();

  it("the next job gets a new core module", async () => {
    const engines = new Engines(modules);
    const trapped = engines.get("core");
    // Asked for pixels outside the picture, the module panics.
    const trap = () =>
      engines.run(() => {
        openSource(engines, readSource(photo));
        const { handle } = readFrame(
          engines,
          planJob(engines, readSource(photo), {}, []).main.layout.view,
        );
        trapped.call("crop", handle, 0, 9999, 1, 1);
      });
    expect(trap).toThrow(
      expect.objectContaining({ code: 9523, cause: expect.any(WebAssembly.RuntimeError) }),
    );
    const { bytes } = engines.run(() => transformImage(engines, readSource(photo), {}, []));
    expect(await similarity(bytes, photo)).toBe(Infinity);
  });

  it("an AVIF far larger than its header says has harmed nothing", async () => {
    const encode = { effort: 0, chromaSubsampling: "4:2:0" };
    const huge = await flat(3600, 3000, RED).removeAlpha().avif(encode).toBuffer();
    huge.set(concat([bigEndian(9, 4), bigEndian(9, 4)]), huge.indexOf("ispe") + 8);
    expect(() => run(huge, "w=5")).toThrow(refusal(9516, 422, "not of the size"));
    expect(run(await sharp(photo).avif(encode).toBuffer(), "w=60").height).toBe(40);
  });
});
