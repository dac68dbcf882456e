import { parseOptions } from "@selvedge/image-url";
import sharp from "sharp";
import { expect, it } from "vitest";
import { Engines } from "../src/engine/engines.ts";
import { planJob } from "../src/plan.ts";
import { readSource } from "../src/source.ts";
import { peopleSample, scene } from "./fixtures.ts";
import { modules } from "./harness.ts";

const FACE = { left: 345, top: 300, width: 340, height: 340 };
const PLACE = { left: 900, top: 80 };
const face = await sharp(peopleSample(1)).extract(FACE).resize(200, 200).toBuffer();
const picture = () => scene(1200, 600).composite([{ input: face, ...PLACE }]);
const file = await picture().png().toBuffer();

const engines = new Engines(modules);
const regionOf = (source: Uint8Array, options: string) =>
  planJob(engines, readSource(source), parseOptions(`w=100,h=100,g=face,${options}`).transform, [])
    .main.layout.view.region;
const about = (value: number, within: number) =>
  expect.toSatisfy((got) => Math.abs(got - value) <= within);

it("moves the crop to a face, and zooms in on it", () => {
  expect(regionOf(file, "fit=cover")).toEqual({ x: 600, y: 0, width: 600, height: 600 });
  const [half, tight] = [0.5, 1].map((zoom) => regionOf(file, `fit=cover,zoom=${zoom}`));
  expect([tight.x + tight.width / 2, tight.y + tight.height / 2, tight.width]).toEqual([
    about(1000, 25),
    about(170, 35),
    about(180, 50),
  ]);
  expect(half.width).toBeCloseTo((600 + tight.width) / 2);
});

it("finds it in a picture that is stored on its side", async () => {
  const turned = await sharp(file).rotate(270).withMetadata({ orientation: 6 }).jpeg().toBuffer();
  expect(regionOf(turned, "fit=cover")).toMatchObject({ x: 0, y: 0 });
});

it("never enlarges for a fit that does not", () => {
  expect(regionOf(file, "w=400,h=400,fit=crop,zoom=1").width).toBeCloseTo(400);
});

it("keeps the centre where there is no face", async () => {
  const empty = await scene(1200, 600).png().toBuffer();
  expect(regionOf(empty, "fit=cover,zoom=1")).toEqual({ x: 300, y: 0, width: 600, height: 600 });
});
