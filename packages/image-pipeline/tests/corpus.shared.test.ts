import { readdirSync, readFileSync } from "node:fs";
import { sharedPath } from "@selvedge/testing";
import sharp from "sharp";
import { describe, expect, it } from "vitest";
import { pipeline, pixelsOf, psnr, render, run, similarity } from "./harness.ts";

const read = (name: string) => readFileSync(sharedPath("data/images", name));
const FILES = readdirSync(sharedPath("data/images"), { recursive: true, encoding: "utf8" })
  .filter((name) => /\.(jpg|png|gif|webp)$/.test(name))
  .sort();

/** The least PSNR against sharp, in dB: at the file's own size, and shrunk. */
function tolerance(name: string): { full: number; shrunk: number } {
  // Ours is a model of the print profile that sharp assumes, not the profile itself.
  if (name.includes("cmyk")) return { full: 32, shrunk: 32 };
  // Subsampled chroma is enlarged by another filter.
  if (name.endsWith(".jpg")) return { full: 45, shrunk: 41 };
  // These are tiny and hard-edged, which shows up how each resampler treats borders and overshoot.
  return { full: 60, shrunk: name.startsWith("pngsuite") ? 33 : 40 };
}

it("finds the corpus", () => {
  expect(FILES.length).toBeGreaterThan(170);
});

describe.each(FILES)("%s", (name) => {
  it("agrees with sharp", async () => {
    const file = read(name);
    const upright = await pixelsOf(sharp(file).autoOrient());
    const raw = { width: upright.width, height: upright.height, channels: 4 } as const;
    const corner = {
      left: 0,
      top: 0,
      width: Math.min(raw.width, 1000),
      height: Math.min(raw.height, 1000),
    };
    const full = await render(file, "trim=(width=1000,height=1000)");
    const expected = await pixelsOf(sharp(upright.data, { raw }).extract(corner));
    expect(psnr(full, expected)).toBeGreaterThanOrEqual(tolerance(name).full);

    const shrunk = await render(file, `w=${Math.min(Math.ceil(raw.width * 0.625), 800)}`);
    const resized = sharp(upright.data, { raw }).resize(shrunk.width, shrunk.height, {
      fit: "fill",
    });
    expect(psnr(shrunk, await pixelsOf(resized))).toBeGreaterThanOrEqual(tolerance(name).shrunk);
  });
});

it.each(["gif", "webp"])("keeps the frames and timing of anim.%s", async (format) => {
  const file = read(`derived/anim.${format}`);
  const { bytes } = run(file, "f=webp,q=100");
  expect(await sharp(bytes).metadata()).toMatchObject({
    pages: 4,
    delay: [100, 200, 300, 400],
    loop: 3,
  });
  expect(await similarity(bytes, file)).toBeGreaterThan(50);
});

it.each(FILES.filter((name) => name.startsWith("photos")))(
  "shrinks %s with each newer format",
  (name) => {
    const [avif = 0, webp = 0, jpeg = 0] = ["avif", "webp", "jpeg"].map(
      (format) => run(read(name), `w=800,f=${format}`).bytes.length,
    );
    expect([avif < webp, webp < jpeg]).toEqual([true, true]);
  },
);

it("changes no pixel of any file in a lossless Polish", async () => {
  let improved = 0;
  for (const name of FILES) {
    const result = pipeline.polish(read(name), { mode: "lossless", webp: true });
    if (!result) continue;
    expect(await similarity(result.bytes, read(name)), name).toBe(Infinity);
    improved++;
  }
  expect(improved).toBeGreaterThan(20);
});
