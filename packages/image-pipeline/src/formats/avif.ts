import { after, bigEndian, concat, latin1, Reader } from "../bytes.ts";
import { compose, FLIP_X, FLIP_Y, ROTATIONS, UPRIGHT } from "../geometry/orientation.ts";
import type { Container } from "./container.ts";
import { type Box, bodyOf, type Extent, Items, readBoxes, writeBox } from "./heif.ts";

const VERSION_0 = [0, 0, 0, 0];
const VERSION_2 = [2, 0, 0, 0];
const ANTICLOCKWISE = [UPRIGHT, ROTATIONS[270], ROTATIONS[180], ROTATIONS[90]];

function readOrientation(properties: Box[]) {
  return properties.reduce((orientation, { type, body: [value = 0] }) => {
    if (type === "irot") return compose(orientation, ANTICLOCKWISE[value & 3] ?? UPRIGHT);
    return type === "imir" ? compose(orientation, value & 1 ? FLIP_X : FLIP_Y) : orientation;
  }, UPRIGHT);
}

/** libaom's peak for each pixel, as measured. It depends on the sampling and the bit depth. */
function decodingCost(properties: Box[], alpha: boolean): number {
  const layout = properties.find(({ type }) => type === "av1C")?.body[2] ?? 0;
  const [deep, subsampled] = [layout & 0x40, layout & 0x04];
  return (subsampled ? 18 : 22) + (deep ? 6 : 0) + (alpha ? 18 : 0);
}

function writeLocations(extents: Extent[]): Uint8Array {
  const entries = extents.flatMap(({ item, offset, length }) => [
    bigEndian(item, 2),
    [0, 0, 0, 1],
    bigEndian(offset, 4),
    bigEndian(length, 4),
  ]);
  return writeBox("iloc", VERSION_0, [0x44, 0], bigEndian(extents.length, 2), ...entries);
}

/** The `meta` box of `items` with one more, EXIF that describes the picture. */
function writeMeta(items: Items, exifItem: number, extents: Extent[]): Uint8Array {
  const id = bigEndian(exifItem, 2);
  const entry = writeBox("infe", VERSION_2, id, [0, 0], latin1("Exif\0"));
  const describes = writeBox("cdsc", id, [0, 1], bigEndian(items.primary, 2));
  const references = items.boxes.find(({ type }) => type === "iref")?.body ?? VERSION_0;
  const boxes = items.boxes.flatMap(({ type, body }) => {
    if (type === "iref") return [];
    if (type === "iloc") return [writeLocations(extents)];
    if (type !== "iinf") return [writeBox(type, body)];
    const count = bigEndian(items.list().length + 1, 2);
    return [
      writeBox(type, VERSION_0, count, body.subarray(6), entry),
      writeBox("iref", references, describes),
    ];
  });
  return writeBox("meta", VERSION_0, ...boxes);
}

export const avif: Container = {
  readHeader(file) {
    const items = new Items(file);
    const properties = items.propertiesOfPrimary();
    const size = new Reader(bodyOf(properties, "ispe"), "big", 4);
    const [width, height] = [size.uint(4), size.uint(4)];
    const alpha = items.properties().some(({ type }) => type === "auxC");
    const extents = items.extents();
    const contentOf = (item?: { id: number }) => {
      const extent = extents.find((candidate) => candidate.item === item?.id);
      return extent && new Reader(file, "big").skip(extent.offset).take(extent.length);
    };
    const list = items.list();
    const exif = contentOf(list.find(({ type }) => type === "Exif"));
    const isXmp = (details: Uint8Array) =>
      new TextDecoder().decode(details).includes("application/rdf+xml");
    return {
      width,
      height,
      alpha,
      hasUnreadFrames: readBoxes(file).some(({ type }) => type === "moov"),
      orientation: readOrientation(properties),
      // The item begins with the distance to its TIFF header.
      exif: exif?.subarray(4 + new Reader(exif, "big").uint(4)),
      xmp: contentOf(list.find(({ type, details }) => type === "mime" && isXmp(details))),
      profile: properties
        .map(({ type, body }) =>
          type === "colr" ? (after(body, "prof") ?? after(body, "rICC")) : undefined,
        )
        .find(Boolean),
      decoderMemory: 4 * width * height,
      avifDecoderMemory: width * height * decodingCost(items.properties(), alpha),
    };
  },

  /** Only for our encoder's files: `ftyp`, `meta` and `mdat`, with each item in one piece. */
  withMetadata(file, { exif }) {
    if (!exif) return file;
    const items = new Items(file);
    const boxes = readBoxes(file);
    const payload = concat([bigEndian(0, 4), exif]);
    const item = Math.max(...items.list().map(({ id }) => id)) + 1;
    const extents = [...items.extents(), { item, offset: file.length, length: payload.length }];
    // Offsets have a fixed width, so a draft shows how far the data will move.
    const growth = writeMeta(items, item, extents).length - (bodyOf(boxes, "meta").length + 8);
    const moved = extents.map((extent) => ({ ...extent, offset: extent.offset + growth }));
    return concat([
      writeBox("ftyp", bodyOf(boxes, "ftyp")),
      writeMeta(items, item, moved),
      writeBox("mdat", bodyOf(boxes, "mdat"), payload),
    ]);
  },
};
