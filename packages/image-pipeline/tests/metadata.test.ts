import sharp from "sharp";
import { describe, expect, it } from "vitest";
import { bigEndian, concat, latin1 } from "../src/bytes.ts";
import { png } from "../src/formats/png.ts";
import { essentialExif, exifOrientation, uprightExif } from "../src/metadata/exif.ts";
import { scene } from "./fixtures.ts";
import { run, similarity } from "./harness.ts";

const COPYRIGHT = "(c) Example Ltd";
const PLACE = "Secret cove";
const XMP = `<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><rdf:Description xmlns:tiff="http://ns.adobe.com/tiff/1.0/" tiff:Orientation="6" tiff:Make="${PLACE}"/></rdf:RDF></x:xmpmeta>`;
const FORMATS = ["jpeg", "png", "webp", "avif"] as const;

const tagged = (format: (typeof FORMATS)[number]) =>
  scene(64, 48, format !== "jpeg")
    .withMetadata({ orientation: 6 })
    .withExifMerge({ IFD0: { Copyright: COPYRIGHT }, IFD3: { GPSMapDatum: PLACE } })
    .withXmp(XMP)
    .toFormat(format, { effort: 1 })
    .toBuffer();

describe.each(FORMATS)("metadata from %s", (input) => {
  it.each(FORMATS)("reaches %s as the policy says", async (output) => {
    const file = await tagged(input);
    const result = (policy: string) =>
      Buffer.from(run(file, `f=${output},metadata=${policy}`).bytes);
    const [none, copyright, keep] = [result("none"), result("copyright"), result("keep")];

    expect([none.includes(COPYRIGHT), none.includes(PLACE), copyright.includes(PLACE)]).toEqual([
      false,
      false,
      false,
    ]);
    expect((await sharp(copyright).metadata()).exif?.includes(COPYRIGHT)).toBe(true);

    const kept = await sharp(keep).metadata();
    expect([kept.width, kept.orientation ?? 1, kept.exif?.includes(PLACE)]).toEqual([48, 1, true]);
    if (output !== "avif") expect(kept.xmpAsString).toContain('tiff:Orientation="1"');
    expect(await similarity(keep, none)).toBe(Infinity);
  });
});

it("keeps as much XMP in a JPEG as one segment holds, and leaves out more", async () => {
  const file = await scene(64, 48).png().toBuffer();
  const kept = async (length: number) => {
    const source = png.withMetadata(file, { xmp: latin1(XMP.padEnd(length)) });
    return (await sharp(run(source, "f=jpeg,metadata=keep").bytes).metadata()).xmp?.length;
  };
  expect([await kept(65_504), await kept(65_505)]).toEqual([65_504, undefined]);
});

it("carries XMP into a GIF and out again", async () => {
  const gif = run(await tagged("png"), "f=gif,metadata=keep").bytes;
  expect((await sharp(gif).metadata()).width).toBe(48);
  expect((await sharp(run(gif, "f=png,metadata=keep").bytes).metadata()).xmpAsString).toContain(
    PLACE,
  );
});

describe("EXIF", () => {
  const entry = (tag: number, value: number) => [
    ...bigEndian(tag, 2),
    0,
    4,
    0,
    0,
    0,
    1,
    ...bigEndian(value, 4),
  ];
  const withThumbnail = concat([
    latin1("MM\0*\0\0\0\x08"),
    [0, 1, ...entry(0x0112, 6), ...bigEndian(26, 4)],
    [0, 2, ...entry(0x0201, 56), ...entry(0x0202, 9), ...bigEndian(0, 4)],
    latin1("uncropped"),
  ]);

  it("loses its thumbnail, which shows the picture before any edit", () => {
    const upright = uprightExif(withThumbnail);
    expect([exifOrientation(withThumbnail), exifOrientation(upright)]).toEqual([6, 1]);
    expect(Buffer.from(upright).includes("uncropped")).toBe(false);
  });

  it("is harmless when cut off anywhere", () => {
    for (let length = 0; length < withThumbnail.length; length++) {
      const cut = withThumbnail.subarray(0, length);
      expect(essentialExif(cut)).toBeUndefined();
      expect(uprightExif(cut).length).toBeLessThanOrEqual(length);
    }
  });
});
