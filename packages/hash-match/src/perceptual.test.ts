import { createHash } from "node:crypto";
import { seededRandom } from "@selvedge/testing";
import { describe, expect, it } from "vitest";
import { DEFAULT_THRESHOLD, squaredDistance } from "./hash.ts";
import { MIN_DETAIL_TO_LIST, MIN_DETAIL_TO_MATCH, perceptualHash } from "./perceptual.ts";
import { syntheticPicture } from "./samples.ts";

type Painter = (x: number, y: number) => number;

const paint = (painter: Painter) =>
  Uint8Array.from({ length: 64 * 64 }, (_, at) => Math.round(painter(at % 64, at >> 6)));
const picture = (seed: number) => syntheticPicture(64, 64, seededRandom(seed));
const distance = (a: Uint8Array, b: Uint8Array) =>
  Math.sqrt(squaredDistance(perceptualHash(a).hash, perceptualHash(b).hash));

describe("the perceptual hash", () => {
  it("is still version 1, which stored lists depend on", () => {
    const { hash } = perceptualHash(paint((x, y) => (x * x + 3 * y * y + 5 * x * y) / 150));
    expect(createHash("sha1").update(hash).digest("hex")).toBe(
      "b479116d03fc0c1759389b44789191ae400646c6",
    );
  });

  it("follows neither brightness, contrast nor noise", () => {
    const [original, random] = [picture(1), seededRandom(2)];
    expect(
      distance(
        original,
        original.map((value) => value * 0.6 + 40),
      ),
    ).toBeLessThan(100);
    expect(
      distance(
        original,
        original.map((value) => value * 0.9 + random() * 12),
      ),
    ).toBeLessThan(100);
  });

  it("keeps different pictures far apart", () => {
    for (let seed = 1; seed < 30; seed++) {
      expect(distance(picture(0), picture(seed))).toBeGreaterThan(2 * DEFAULT_THRESHOLD);
    }
  });

  it.each<[string, Painter]>([
    ["black", () => 0],
    ["white", () => 255],
    ["a gradient", (x, y) => 2 * x + 2 * y],
    ["two halves", (x) => (x < 20 ? 0 : 255)],
    [
      "faint noise",
      (
        (random) => () =>
          127 + 2 * random()
      )(seededRandom(3)),
    ],
  ])("finds %s unfit", (_, painter) => {
    expect(perceptualHash(paint(painter)).detail).toBeLessThan(MIN_DETAIL_TO_MATCH);
  });

  it("finds a symmetric logo fit", () => {
    const disc = paint((x, y) => (Math.hypot(x - 31.5, y - 31.5) < 20 ? 0 : 255));
    expect(perceptualHash(disc).detail).toBeGreaterThan(MIN_DETAIL_TO_LIST);
  });
});
