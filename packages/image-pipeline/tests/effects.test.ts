import sharp from "sharp";
import { describe, expect, it } from "vitest";
import { BLUE, CLEAR, flat, GREEN, paint, RED, scene, WHITE } from "./fixtures.ts";
import { pixelsOf, psnr, render } from "./harness.ts";

const photo = await scene().png().toBuffer();
const swatch = (colour: number[], side = 10) => flat(side, side, colour).png().toBuffer();

describe("adjustments", () => {
  it.each([
    ["brightness=0.5", [100, 50, 25]],
    ["contrast=2", [255, 73, 0]],
    ["gamma=2", [226, 160, 113]],
    ["saturation=0", [117, 117, 117]],
    ["saturation=1.5", [242, 92, 17]],
  ])("applies %s", async (options, expected) => {
    const [red = 0, green = 0, blue = 0] = expected.map((value) => expect.closeTo(value, -0.5));
    expect((await render(await swatch([200, 100, 50]), options)).at(0, 0)).toEqual([
      red,
      green,
      blue,
      255,
    ]);
  });

  it.each([4, 30])("blurs with a radius of %i", async (radius) => {
    const inner = { left: 45, top: 45, width: 150, height: 70 };
    const expected = await sharp(photo)
      .blur({ sigma: radius / 2, minAmplitude: 0.001, precision: "float" })
      .toBuffer();
    const ours = await render(photo, `blur=${radius}`);
    const raw = { width: ours.width, height: ours.height, channels: 4 } as const;
    const [first, second] = [
      sharp(ours.data, { raw }).extract(inner),
      sharp(expected).extract(inner),
    ];
    expect(psnr(await pixelsOf(first), await pixelsOf(second))).toBeGreaterThan(45);
  });

  it("sharpens an edge, above a threshold", async () => {
    const edge = await paint(8, 3, (x) => Array(3).fill(x < 4 ? 100 : 130))
      .png()
      .toBuffer();
    const across = async (options: string) => {
      const { at } = await render(edge, options);
      return [2, 3, 4, 5].map((x) => at(x, 1)[0]);
    };
    expect(await across("sharpen=2")).toEqual([100, 80, 150, 130]);
    expect(await across("sharpen=(mode=gaussian,sigma=1,amount=1)")).toEqual([98, 91, 139, 132]);
    expect(await across("sharpen=(mode=gaussian,sigma=1,threshold=5)")).toEqual([
      100, 91, 139, 130,
    ]);
  });

  it("puts the background under transparency and in the padding, and the border around both", async () => {
    const file = await swatch([255, 0, 0, 128]);
    const { width, height, at } = await render(
      file,
      "w=20,h=10,fit=pad,background=blue,border=(color=lime,width=1,left=3)",
    );
    expect([width, height]).toEqual([24, 12]);
    expect([at(2, 5), at(3, 5), at(12, 5), at(12, 11)]).toEqual([
      GREEN,
      BLUE,
      [128, 0, 127, 255],
      GREEN,
    ]);
  });
});

describe("overlays", async () => {
  const [base, mark] = await Promise.all([swatch(WHITE), swatch(RED, 2)]);
  const redColumns = async (entry: string, y: number) => {
    const { at } = await render(base, `draw=((url=a,${entry}))`, mark);
    return [...Array(10).keys()].filter((x) => at(x, y)[1] === 0).join("");
  };

  it.each([
    ["", 4, "45"],
    ["left=1,top=0", 0, "12"],
    ["right=0,bottom=0", 9, "89"],
    ["left=-1", 4, "0"],
    ["w=4,h=1,fit=squeeze,top=2", 2, "3456"],
    ["repeat=x", 4, "0123456789"],
    ["repeat=x", 0, ""],
    ["repeat=y", 0, "45"],
  ])("places one with %j", async (entry, y, columns) => {
    expect(await redColumns(entry, y)).toBe(columns);
  });

  it("draws later ones on top, with their opacity", async () => {
    const { at } = await render(
      base,
      "draw=((url=a),(url=b,opacity=0.2))",
      mark,
      await swatch(BLUE),
    );
    expect([at(4, 4), at(0, 0)]).toEqual([
      [204, 0, 51, 255],
      [204, 204, 255, 255],
    ]);
  });

  it.each([
    ["over", [RED, RED, BLUE]],
    ["in", [RED, CLEAR, CLEAR]],
    ["atop", [RED, CLEAR, BLUE]],
    ["out", [CLEAR, RED, CLEAR]],
    ["xor", [CLEAR, RED, BLUE]],
    ["lighter", [[255, 0, 255, 255], RED, BLUE]],
  ])("composites with %s", async (operator, expected) => {
    const backdrop = await paint(3, 1, (x) => (x === 1 ? CLEAR : BLUE))
      .png()
      .toBuffer();
    const { at } = await render(backdrop, `draw=((url=a,left=0,composite=${operator}))`, mark);
    expect([at(0, 0), at(1, 0), at(2, 0)]).toEqual(expected);
  });
});
