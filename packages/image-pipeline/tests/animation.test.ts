import sharp from "sharp";
import { describe, expect, it } from "vitest";
import { animatedPng, BLUE, CLEAR, DELAYS, flat, GREEN, movingSquare, RED } from "./fixtures.ts";
import { pixelsOf, run, similarity } from "./harness.ts";

const timing = async (file: Uint8Array) => {
  const { format, pages, delay, loop } = await sharp(file).metadata();
  return { format, pages, delay, loop };
};

describe.each(["gif", "webp"] as const)("an animated %s", (input) => {
  it.each([
    ["gif", "opaque", BLUE],
    ["gif", "transparent", CLEAR],
    ["webp", "opaque", BLUE],
    ["webp", "transparent", CLEAR],
  ])("keeps every frame, delay and loop as %s, when %s", async (format, _, background) => {
    const file = await movingSquare(input, background);
    const { bytes } = run(file, `f=${format},q=100`);
    expect(await timing(bytes)).toEqual({ format, pages: 3, delay: DELAYS, loop: 4 });
    expect(await similarity(bytes, file)).toBe(Infinity);
  });

  it("is resized, and becomes WebP where AVIF was asked for", async () => {
    const file = await movingSquare(input);
    const { bytes, warnings } = run(file, "w=24,f=avif");
    expect(await timing(bytes)).toEqual({ format: "webp", pages: 3, delay: DELAYS, loop: 4 });
    expect(warnings).toEqual(["Animations are not written as AVIF"]);
    const expected = sharp(file, { animated: true }).resize(24);
    expect(await similarity(run(file, "w=24").bytes, expected)).toBeGreaterThan(30);
  });

  it("gives its first frame for anim=false or a still format", async () => {
    const file = await movingSquare(input);
    expect(await similarity(run(file, "anim=false,f=gif").bytes, sharp(file))).toBe(Infinity);
    expect(run(file, "f=jpeg").warnings).toEqual([expect.stringContaining("first frame")]);
  });

  it("is trimmed to what any frame shows, with an overlay on each", async () => {
    const mark = await flat(1, 1, GREEN).png().toBuffer();
    const { bytes } = run(
      await movingSquare(input),
      "trim=border,draw=((url=a,left=0,top=0))",
      mark,
    );
    const { width, height, at } = await pixelsOf(bytes);
    expect([width, height]).toEqual([36, 3 * 12]);
    expect([at(0, 0), at(0, 12), at(0, 24), at(35, 35)]).toEqual([GREEN, GREEN, GREEN, RED]);
  });
});

it("plays an animated PNG with each kind of disposal", async () => {
  const [keep, clear, restore] = [0, 1, 2];
  const file = animatedPng([
    { x: 0, pixels: [RED, RED], dispose: keep },
    { x: 0, pixels: [GREEN], dispose: restore },
    { x: 1, pixels: [BLUE], dispose: clear },
    { x: 0, pixels: [BLUE], dispose: keep },
  ]);
  const { bytes } = run(file, "w=2");
  expect(await timing(bytes)).toEqual({
    format: "gif",
    pages: 4,
    delay: [200, 200, 200, 200],
    loop: 2,
  });
  expect([...(await pixelsOf(bytes)).data]).toEqual(
    [RED, RED, GREEN, RED, RED, BLUE, BLUE, CLEAR].flat(),
  );
});
