import sharp from "sharp";
import { describe, expect, it } from "vitest";
import { BLUE, flat, GREEN, paint, RED, scene, WHITE } from "./fixtures.ts";
import { pixelsOf, psnr, render, run } from "./harness.ts";

const photo = await scene().png().toBuffer();
const part = (left: number, top: number, width: number, height: number) =>
  pixelsOf(sharp(photo).extract({ left, top, width, height }));

describe("fit", () => {
  it.each([
    ["1080x720", "w=500,h=500", "500x333"],
    ["1080x720", "w=2000,h=2000", "1080x720"],
    ["1080x720", "h=100", "150x100"],
    ["1080x720", "w=2160,h=2000,fit=contain", "2160x1440"],
    ["1080x720", "w=500,h=500,fit=scale-up", "1080x720"],
    ["1080x720", "w=1620,fit=scale-up", "1620x1080"],
    ["1080x720", "w=500,h=500,fit=cover", "500x500"],
    ["1080x720", "w=540,fit=cover", "540x360"],
    ["1080x720", "w=1296,h=1296,fit=crop", "1080x720"],
    ["1080x720", "w=900,h=900,fit=crop", "900x720"],
    ["612x613", "w=1920,h=1120,fit=aspect-crop", "612x357"],
    ["1080x720", "w=300,h=100,fit=aspect-crop", "300x100"],
    ["1080x720", "w=1080,h=1080,fit=pad", "1080x1080"],
    ["1080x720", "w=1080,h=540,fit=squeeze", "1080x540"],
    ["1080x720", "w=100,dpr=2,rotate=90", "200x300"],
    ["1001x3", "w=10", "10x1"],
  ])("makes %s with %s into %s", async (source, options, expected) => {
    const [width = 0, height = 0] = source.split("x").map(Number);
    const result = run(await flat(width, height, RED).jpeg().toBuffer(), options);
    const decoded = await sharp(result.bytes).metadata();
    expect([result, decoded].map((size) => `${size.width}x${size.height}`)).toEqual([
      expected,
      expected,
    ]);
  });

  it.each([
    ["w=90", { width: 90 }],
    ["w=80,h=80,fit=cover", { width: 80, height: 80 }],
    ["w=80,h=80,fit=cover,g=right", { width: 80, height: 80, position: "right" }],
    ["w=60,h=120,fit=squeeze", { width: 60, height: 120, fit: "fill" }],
    ["w=120,h=120,fit=pad", { width: 120, height: 120, fit: "contain", background: "white" }],
  ] as const)("resamples %s as sharp does", async (options, resize) => {
    expect(
      psnr(await render(photo, options), await pixelsOf(sharp(photo).resize(resize))),
    ).toBeGreaterThan(42);
  });
});

describe("gravity", () => {
  it.each([
    ["center", 70],
    ["left", 0],
    ["right", 140],
    ["0.25x0.5", 10],
    ["(x=0.25,mode=remainder)", 35],
  ])("%s cuts from x=%i", async (gravity, left) => {
    const cropped = await render(photo, `w=100,h=160,fit=crop,g=${gravity}`);
    expect(psnr(cropped, await part(left, 0, 100, 160))).toBe(Infinity);
  });

  it.each([
    [70, "rotate=0"],
    [510, "rotate=0"],
    [510, "rotate=90"],
    [150, "flip=h"],
  ])("auto finds a subject at x=%i with %s", async (centre, turn) => {
    const subject = paint(600, 200, (x, y) =>
      Math.hypot(x - centre, y - 90) < 30 ? RED : [90, 120 + y / 8, 90, 255],
    );
    const { data } = await render(
      await subject.png().toBuffer(),
      `w=200,h=200,fit=cover,g=auto,${turn}`,
    );
    expect(data.filter((value, at) => at % 4 === 0 && value === 255).length).toBeGreaterThan(2700);
  });
});

describe("orientation", () => {
  const CASES = (["jpeg", "png", "webp", "avif"] as const).flatMap((format) =>
    [1, 2, 3, 4, 5, 6, 7, 8].map((orientation) => [format, orientation] as const),
  );

  it.each(CASES)(
    "makes %s %i upright before trimming and turning it",
    async (format, orientation) => {
      const file = await scene(96, 64)
        .withMetadata({ orientation })
        .toFormat(format, { effort: 1 })
        .toBuffer();
      const upright = sharp(await sharp(file).autoOrient().png().toBuffer());
      const trimmed = await upright
        .extract({ left: 3, top: 9, width: 40, height: 30 })
        .flop()
        .toBuffer();
      const ours = await render(file, "trim=(left=3,top=9,width=40,height=30),flip=h,rotate=90");
      expect(psnr(ours, await pixelsOf(sharp(trimmed).rotate(90)))).toBeGreaterThan(38);
    },
  );
});

describe("trim", () => {
  it.each([
    ["10;20;30;40", [40, 10, 180, 120]],
    ["0.25;0;50p;0", [0, 40, 240, 40]],
    ["(right=10,width=50p)", [110, 0, 120, 160]],
    ["(left=200,width=100)", [200, 0, 40, 160]],
  ] as const)("%s keeps %j", async (trim, [left, top, width, height]) => {
    expect(psnr(await render(photo, `trim=${trim}`), await part(left, top, width, height))).toBe(
      Infinity,
    );
  });

  it("refuses to leave nothing", () => {
    expect(() => run(photo, "trim=80;0;80;0")).toThrow("trim leaves nothing of the 240x160 image");
  });

  it("takes away a border colour", async () => {
    const nearlyWhite = [250, 250, 250, 255];
    const inside = (x: number, y: number) => x >= 10 && x < 40 && y >= 5 && y < 25;
    const framed = await paint(60, 40, (x, y) =>
      inside(x, y) ? BLUE : x > 50 ? nearlyWhite : WHITE,
    )
      .png()
      .toBuffer();
    expect(await render(framed, "trim=border")).toMatchObject({ width: 30, height: 20 });
    expect(await render(framed, "trim=(mode=color,keep=7)")).toMatchObject({
      width: 44,
      height: 32,
    });
    expect(await render(framed, "trim=(mode=color,tolerance=255)")).toMatchObject({
      width: 50,
      height: 40,
    });
    expect(await render(framed, "trim=(mode=color,color=red)")).toMatchObject({
      width: 60,
      height: 40,
    });
    expect((await render(framed, "trim=border,w=9")).at(0, 0)).toEqual(BLUE);
    expect(await render(await flat(9, 9, GREEN).png().toBuffer(), "trim=border")).toMatchObject({
      width: 9,
    });
  });
});
