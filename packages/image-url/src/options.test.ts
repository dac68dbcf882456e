import { describe, expect, it } from "vitest";
import { canonicalKey } from "./canonical.ts";
import { parseOptions } from "./options.ts";
import type { Transform } from "./types.ts";

const keyOf = (options: string) => canonicalKey(parseOptions(options).transform);

const MEANINGS: [string, Transform][] = [
  [
    "w=80,h=60,fit=cover,g=top",
    { width: 80, height: 60, fit: "cover", gravity: { x: 0.5, y: 0, mode: "box-center" } },
  ],
  [
    "w=8,h=6,fit=crop,g=(x=0.2,y=1,mode=remainder)",
    { width: 8, height: 6, fit: "crop", gravity: { x: 0.2, y: 1, mode: "remainder" } },
  ],
  ["w=8,h=6,fit=cover,gravity=auto", { width: 8, height: 6, fit: "cover", gravity: "auto" }],
  ["f=avif,q=medium-high", { formats: ["avif", "webp"], quality: 80 }],
  ["format=webp,compression=fast", {}],
  ["anim=false,metadata=none", { still: true, metadata: "none" }],
  ["flip=v,rotate=90", { mirror: true, rotate: 270 }],
  ["blur=5,sharpen=1.5", { blur: 5, sharpen: { amount: 1.5, threshold: 0 } }],
  [
    "sharpen=(mode=gaussian,amount=2,sigma=0.5,threshold=9)",
    { sharpen: { amount: 2, sigma: 0.5, threshold: 9 } },
  ],
  ["brightness=0,contrast=2,gamma=0.5,saturation=0", { contrast: 2, gamma: 0.5, saturation: 0 }],
  [
    "trim=10;0.25;50p;0,dpr=2",
    { areaTrim: { top: { pixels: 20 }, right: { fraction: 0.25 }, bottom: { fraction: 0.5 } } },
  ],
  ["trim.left=5,trim.width=20", { areaTrim: { left: { pixels: 5 }, width: { pixels: 20 } } }],
  ["trim.border.tolerance=255", { colourTrim: { tolerance: 0, keep: 0 } }],
  ["trim=border", { colourTrim: { tolerance: 10, keep: 0 } }],
  [
    "border=(color=red,width=2,top=0),dpr=2",
    { border: { colour: [255, 0, 0, 255], top: 0, right: 4, bottom: 4, left: 4 } },
  ],
  [
    "draw=((url=%2Fa.png,right=3,opacity=0.5,w=9),(url=https%3A%2F%2Fcdn.test%2Fb.png%3Fv%3D1,repeat=true,composite=xor))",
    {
      overlays: [
        { url: "/a.png", right: 3, opacity: 0.5, width: 9 },
        { url: "https://cdn.test/b.png?v=1", repeat: "both", composite: "xor" },
      ],
    },
  ],
  ["draw=((url=%252Fa%252C(1).png))", { overlays: [{ url: "/a,(1).png" }] }],
];

describe("parseOptions", () => {
  it.each(MEANINGS)("reads %s", (options, transform) => {
    expect(parseOptions(options).transform).toEqual(transform);
  });

  it.each([
    ["%23f00", [255, 0, 0, 255]],
    ["00FF0080", [0, 255, 0, 128]],
    ["RebeccaPurple", [102, 51, 153, 255]],
    ["transparent", [0, 0, 0, 0]],
    ["rgba(1,2,3,0.5)", [1, 2, 3, 128]],
    ["rgb(100%25%200%25%2050%25%20%2F%2050%25)", [255, 0, 128, 128]],
    ["hsl(120,100%,25%)", [0, 128, 0, 255]],
    ["hsl(-0.25turn 100 50)", [128, 0, 255, 255]],
    ["hwb(0 20% 20%)", [204, 51, 51, 255]],
  ])("reads the colour %s", (colour, channels) => {
    expect(parseOptions(`background=${colour}`).transform.background).toEqual(channels);
  });

  it.each([
    ["segment=foreground", /Background removal/],
    ["w=9,fit=(mode=contain,upscale=generate)", /Generative upscaling/],
    ["draw=((text=Hello,font=x,size=12))", /Text overlays/],
    ["w=9,fit=cover", /needs both width and height/],
    ["w=9,dpr=3", /dpr is at most 2/],
  ])("falls back with a warning for %s", (options, warning) => {
    expect(parseOptions(options).warnings).toEqual([expect.stringMatching(warning)]);
  });
});

describe("canonicalKey", () => {
  it.each([
    ["width=800,format=webp", "f=webp,w=800"],
    ["w=800", "w=400,dpr=2"],
    ["w=800", "WIDTH = 800.0 ,, unknown=(a=(b,c)),"],
    ["w=800", "w=1,w=800"],
    ["w=800", "w%3D800%2Cfit%3Dscale-down,metadata=copyright,anim=true,onerror=redirect"],
    ["w=800", "w=800,gravity=left,rotate=0,blur=0,sharpen=0,brightness=1,trim=0;0;0;0"],
    ["w=8,fit=contain", "w=8,fit=(mode=contain,upscale=interpolate)"],
    ["rotate=180", "flip=hv"],
    ["f=jpeg", "f=jpg,q=85"],
    ["background=white", "background=%23FFF"],
    ["trim=1;2;3;4", "trim=(top=1,right=2,bottom=3,left=4)"],
    ["trim=border,trim.border.color=red,trim.border.keep=2", "trim=(mode=color,color=f00,keep=2)"],
  ])("is the same for %s and %s", (first, second) => {
    expect(keyOf(second)).toBe(keyOf(first));
  });

  it("differs whenever the transform does", () => {
    const transforms = MEANINGS.map(([, transform]) => transform);
    expect(new Set(transforms.map(canonicalKey)).size).toBe(transforms.length);
    expect(keyOf("f=png,q=85")).not.toBe(keyOf("f=png"));
  });

  it("cannot be forged from inside an overlay's URL", () => {
    const two = canonicalKey({ overlays: [{ url: "a" }, { url: "b" }] });
    expect(canonicalKey({ overlays: [{ url: "a),(url=b" }] })).not.toBe(two);
  });
});
