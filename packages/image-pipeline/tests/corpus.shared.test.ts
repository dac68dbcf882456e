import { readdirSync, readFileSync } from "node:fs";
import { sharedPath } from "@selvedge/testing";
import sharp from "sharp";
import { expect, it } from "vitest";
import { pipeline, run, similarity } from "./harness.ts";

const read = (name: string) => readFileSync(sharedPath("data/images", name));
const FILES = readdirSync(sharedPath("data/images"), { recursive: true, encoding: "utf8" })
  .filter((name) => /\.(jpg|png|gif|webp)$/.test(name))
  .sort();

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
