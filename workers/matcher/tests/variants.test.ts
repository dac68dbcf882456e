import { startSelvedge, type TestSelvedge } from "@selvedge/testing";
import sharp, { type Sharp } from "sharp";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { logo, picture } from "./pictures.ts";

let edge: TestSelvedge;
let cats: string;
beforeAll(async () => {
  edge = await startSelvedge({ processes: ["matcher", "images"] });
  cats = await listOf({ cat: picture(1), other: picture(2) });
});
afterAll(() => edge.stop());

let made = 0;
async function listOf(images: Record<string, Sharp>, settings = {}): Promise<string> {
  const list = `Z/hash_lists/list-${made++}`;
  await edge.api("PUT", list, settings);
  for (const [label, image] of Object.entries(images)) {
    const body = await image.png().toBuffer();
    expect((await edge.api("POST", `${list}/images?label=${label}`, body)).status).toBe(200);
  }
  return list;
}

async function match(list: string, image: Sharp, format: "jpeg" | "png" = "jpeg") {
  const body = await image.toFormat(format).toBuffer();
  return (await edge.api("POST", `${list}/match`, body)).result[0];
}

const cat = () => picture(1);
const cropped = () => cat().extract({ left: 32, top: 10, width: 280, height: 206 });
const words = {
  input: Buffer.from(
    `<svg width="320" height="40"><rect width="320" height="40" fill="#fff"/>
     <path d="M40 20h240" stroke="#000" stroke-width="16" stroke-dasharray="9 4 3 5 14 8"/></svg>`,
  ),
  gravity: "south",
};

describe("a new list recognises, and names the edit:", () => {
  it.each<[string, () => Sharp, string[] | undefined]>([
    ["a smaller copy", () => cat().resize(150), undefined],
    ["a mirror", () => cat().flop(), ["mirror"]],
    ["a flip", () => cat().flip(), ["flip"]],
    ["a quarter turn", () => cat().rotate(90), ["rotate_90"]],
    ["a half turn", () => cat().rotate(180), ["rotate_180"]],
    ["three quarter turns", () => cat().rotate(270), ["rotate_270"]],
    ["a mirror, turned", () => cat().flop().rotate(90), ["mirror", "rotate_90"]],
    ["a mirror, turned back", () => cat().flop().rotate(270), ["mirror", "rotate_270"]],
    ["a thin border", () => cat().extend(6), ["border"]],
    ["a letterbox", () => cat().resize(320, 560, { fit: "contain" }), ["border"]],
    [
      "a screenshot",
      () => cat().extend({ left: 500, top: 90, right: 60, bottom: 300, background: "#eee" }),
      ["border"],
    ],
    [
      "an added caption",
      () => cat().extend({ bottom: 40, background: "#fff" }).composite([words]),
      ["caption"],
    ],
    ["a covering caption", () => cat().composite([words]), ["caption"]],
    ["a crop", cropped, ["crop"]],
    ["a square crop", () => cat().resize(240, 240), ["square_crop"]],
    ["several at once", () => cropped().flop().extend(20), ["crop", "border", "mirror"]],
  ])("%s", async (_, edit, edits) => {
    const found = await match(cats, edit());
    expect([found?.label, found?.edits]).toEqual(["cat", edits]);
  });
});

it("shared margins and captions do not make a match", async () => {
  const framed = (seed: number) => picture(seed).extend(150).composite([words]);
  expect(await match(cats, framed(3))).toBeNull();
  expect(await match(await listOf({ framed: framed(1) }), framed(3))).toBeNull();
});

it("a listed badge does not stand for every disc, nor a page for the picture on it", async () => {
  const badge = (radius: number, x: number, mark: string) =>
    sharp(
      Buffer.from(`<svg width="400" height="400"><rect width="400" height="400" fill="#fff"/>
        <g transform="translate(${x} 200) scale(${radius / 100})"><circle r="100" fill="#246"/>
        <path d="${mark}" stroke="#fff" stroke-width="5"/></g></svg>`),
    );
  const page = cat()
    .extend({ top: 170, bottom: 170, background: "#fff" })
    .composite([words, { ...words, gravity: "north" }]);
  const list = await listOf({ badge: badge(180, 200, "M-20 0h40"), page });
  expect(await match(list, badge(180, 200, "M-20 0h40").resize(200))).toMatchObject({
    label: "badge",
  });
  expect(await match(list, badge(90, 120, "M0-20v40"))).toBeNull();
  expect(await match(list, cat())).toBeNull();
});

it("a picture that was listed inside margins is recognised without them", async () => {
  const list = await listOf({ framed: cat().extend(60) });
  expect(await match(list, cat())).toMatchObject({ label: "framed", edits: ["border"] });
});

it("without variants a list takes only plain copies, whatever it has stored", async () => {
  const list = await listOf({ cat: cat() });
  await edge.api("PUT", list, { variants: false });
  await edge.api("POST", `${list}/images`, await picture(2).png().toBuffer());
  const { result } = await edge.api("PUT", list, { description: "plain" });
  expect(result).toMatchObject({ variants: false, count: 2, with_variants: 1 });
  expect(await match(list, cat())).toMatchObject({ label: "cat" });
  expect([await match(list, cat().flop()), await match(list, cropped())]).toEqual([null, null]);
});

describe("a transparent picture", () => {
  it.each([true, false])("is judged where it shows, with variants %s", async (variants) => {
    const list = await listOf({ white: logo(1, 255), black: logo(2, 0) }, { variants });
    const on = (background: string, image: Sharp) => match(list, image.flatten({ background }));
    expect(await match(list, logo(1, 255).resize(100), "png")).toMatchObject({ label: "white" });
    expect(await on("#124", logo(1, 255))).toMatchObject({ label: "white" });
    expect(await on("#fff", logo(2, 0))).toMatchObject({ label: "black" });
    expect(await match(list, logo(3, 255), "png")).toBeNull();
  });

  it("that shows on both backgrounds is recognised on either", async () => {
    const list = await listOf({ grey: logo(1, 128) });
    expect(await match(list, logo(1, 128).flatten({ background: "#000" }))).toMatchObject({
      edits: ["background"],
    });
  });

  it("cannot hide a listed picture in its opacity", async () => {
    const white = sharp({ create: { width: 320, height: 240, channels: 3, background: "#fff" } });
    const opacity = await cat().toColourspace("b-w").png().toBuffer();
    expect(await match(cats, white.joinChannel(opacity), "png")).toMatchObject({ label: "cat" });
  });
});

describe("a picture and its variants are one", () => {
  it("line of an export, which another list imports whole", async () => {
    const { body } = await edge.api("GET", `${cats}/hashes`);
    expect(body).toMatch(/^\w{288} cat\tvariants1:\w+\n\w{288} other\tvariants1:\w+\n$/);
    const copy = await listOf({});
    const { result } = await edge.api("POST", `${copy}/hashes`, body + body);
    expect(result).toMatchObject({ added: 2, duplicates: 2 });
    expect((await edge.api("GET", `${copy}/hashes`)).body).toBe(body);
    expect(await match(copy, cropped())).toMatchObject({ label: "cat" });
    const bare = await edge.api("GET", `${cats}/hashes?variants=false`);
    expect(bare.body).toBe(body.replace(/\t.*/g, ""));
  });

  it.each(["hashes", "labels"])("entry to count, and to remove by %s", async (key) => {
    const list = await listOf({ cat: cat(), other: picture(2) });
    const { body } = await edge.api("GET", `${list}/hashes`);
    const remove = async (hash: string, label: string) =>
      (await edge.api("DELETE", `${list}/hashes`, { [key]: [key === "hashes" ? hash : label] }))
        .result.removed;
    expect(await remove(body.split("\n")[0].slice(-288), "crop")).toBe(0);
    expect(await remove(body.slice(0, 288), "cat")).toBe(1);
    expect(await match(list, cropped())).toBeNull();
    await edge.restart();
    expect((await edge.api("GET", list)).result).toMatchObject({ count: 1, with_variants: 1 });
    expect(await match(list, cropped())).toBeNull();
    expect(await match(list, picture(2).resize(200, 200))).toMatchObject({ label: "other" });
  });
});
