import { after, bigEndian, concat, corrupt, latin1, littleEndian, Reader } from "../bytes.ts";
import {
  boundsOf,
  compose,
  FLIP_X,
  FLIP_Y,
  type Rect,
  ROTATIONS,
  UPRIGHT,
} from "../geometry/orientation.ts";
import {
  decoderMemoryOf,
  lengthOf,
  movingPictures,
  type Pictures,
  paddedArea,
  stillPictures,
} from "./avif-pictures.ts";
import type { Av1Data, Container, Metadata } from "./container.ts";
import { type Box, bodyOf, type Extent, findBody, Items, readBoxes, writeBox } from "./heif.ts";
import { readTracks } from "./heif-tracks.ts";

const VERSION_0 = [0, 0, 0, 0];
const VERSION_2 = [2, 0, 0, 0];
const HDR_CURVES = [16, 18];
const ANTICLOCKWISE = [UPRIGHT, ROTATIONS[270], ROTATIONS[180], ROTATIONS[90]];

function readOrientation(properties: Box[]) {
  return properties.reduce((orientation, { type, body: [value = 0] }) => {
    if (type === "irot") return compose(orientation, ANTICLOCKWISE[value & 3] ?? UPRIGHT);
    return type === "imir" ? compose(orientation, value & 1 ? FLIP_X : FLIP_Y) : orientation;
  }, UPRIGHT);
}

/** The clean aperture is four fractions: its size, and its centre's distance from the picture's. */
function visiblePart(pictures: Pictures): Rect {
  const aperture = findBody(pictures.properties, "clap");
  if (!aperture) return boundsOf(pictures);
  const fields = new Reader(aperture, "big");
  const fraction = () => (fields.uint(4) | 0) / fields.uint(4);
  const [width, height] = [Math.round(fraction()), Math.round(fraction())];
  const x = Math.floor((pictures.width - width) / 2 + fraction());
  const y = Math.floor((pictures.height - height) / 2 + fraction());
  const isInside =
    Math.min(x, y, width, height) >= 0 &&
    x + width <= pictures.width &&
    y + height <= pictures.height;
  if (!isInside) throw corrupt("the part to show lies outside the picture");
  return { x, y, width, height };
}

/** The descriptions of colour that are of these kinds. `nclx` is primaries, curve, matrix and range. */
const described = (properties: Box[], ...kinds: string[]) =>
  properties
    .filter(({ type }) => type === "colr")
    .flatMap(({ body }) => kinds.flatMap((kind) => after(body, kind) ?? []));

/** In the form that `wasm/image/src/decode/avif.rs` describes. */
function av1DataOf({ properties, colour, alpha, premultiplied }: Pictures, visible: Rect): Av1Data {
  const [, primaries = -1, , , , matrix = 0, range = 0] = described(properties, "nclx")[0] ?? [];
  // Either there is one frame, or each is one tile.
  const samples =
    colour.samples.length > colour.columns * colour.rows
      ? colour.samples.flatMap((sample, index) =>
          alpha ? [sample, alpha.samples[index] ?? []] : [sample],
        )
      : [...colour.samples, ...(alpha?.samples ?? [])];
  return {
    pieces: [described(properties, "prof", "rICC").slice(0, 1), ...samples].flatMap((pieces) => [
      Uint8Array.from(littleEndian(lengthOf(pieces), 4)),
      ...pieces,
    ]),
    structure: [
      visible.x,
      visible.y,
      visible.width,
      visible.height,
      colour.columns,
      colour.rows,
      alpha?.columns ?? 0,
      alpha?.rows ?? 0,
      Math.max(paddedArea(colour.tile), alpha ? paddedArea(alpha.tile) : 0),
      Number(premultiplied),
      primaries,
      matrix,
      range >> 7,
    ],
  };
}

function readMetadata(items: Items): Metadata {
  const find = (matches: (type: string, details: string) => boolean) => {
    const [id] =
      [...items.list].find(([, { type, details }]) =>
        matches(type, new TextDecoder().decode(details)),
      ) ?? [];
    return id === undefined ? undefined : items.piecesOf(id)[0];
  };
  const exif = find((type) => type === "Exif");
  return {
    // The item begins with the distance to its TIFF header.
    exif: exif?.subarray(4 + new Reader(exif, "big").uint(4)),
    xmp: find((type, details) => type === "mime" && details.includes("application/rdf+xml")),
  };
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
    const count = bigEndian(items.list.size + 1, 2);
    return [
      writeBox(type, VERSION_0, count, body.subarray(6), entry),
      writeBox("iref", references, describes),
    ];
  });
  return writeBox("meta", VERSION_0, ...boxes);
}

export const avif: Container = {
  readHeader(file) {
    const moving = movingPictures(readTracks(file));
    // A sequence need not have items, but its metadata would be among them.
    const items = findBody(readBoxes(file), "meta") && new Items(file);
    const pictures = moving ?? (items && stillPictures(items));
    if (!pictures) throw corrupt("there is no meta box");
    const { colour, alpha, animation, properties } = pictures;
    const visible = visiblePart(pictures);
    return {
      width: visible.width,
      height: visible.height,
      alpha: alpha !== undefined,
      animation,
      isHdr: HDR_CURVES.includes(described(properties, "nclx")[0]?.[3] ?? 0),
      orientation: readOrientation(properties),
      ...(items && readMetadata(items)),
      av1: av1DataOf(pictures, visible),
      decoderMemory: decoderMemoryOf(colour) + (alpha ? decoderMemoryOf(alpha) : 0),
    };
  },

  /** Only for our encoder's files: `ftyp`, `meta` and `mdat`, with each item in one piece. */
  withMetadata(file, { exif }) {
    if (!exif) return file;
    const items = new Items(file);
    const boxes = readBoxes(file);
    const payload = concat([bigEndian(0, 4), exif]);
    const item = Math.max(...items.list.keys()) + 1;
    const extents = [
      ...items.extents,
      { item, inMeta: false, offset: file.length, length: payload.length },
    ];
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
