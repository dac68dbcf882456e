/** The header of an AVIF or a HEIC. The two differ only in their codec. */

import { after, corrupt, Reader, rangeIn } from "../../bytes.ts";
import { HDR_TRANSFERS, profileOfCodes } from "../../colour/profile.ts";
import {
  boundsOf,
  compose,
  FLIP_X,
  FLIP_Y,
  invert,
  type Rect,
  ROTATIONS,
  turnRect,
  turnSize,
  UPRIGHT,
} from "../../geometry/orientation.ts";
import type { Header, Metadata } from "../format.ts";
import { codecOf } from "./codecs.ts";
import { type Box, findBody, Items, readBoxes } from "./items.ts";
import { type Channel, movingPictures, type Pictures, stillPictures } from "./pictures.ts";
import { readTracks } from "./tracks.ts";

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
  // Some writers give it after the turn, and so in the turned picture's terms.
  const place = pictures.properties.findIndex(({ type }) => type === "clap");
  const turn = readOrientation(pictures.properties.slice(0, place));
  const whole = turnSize(pictures, turn);
  const fields = new Reader(aperture, "big");
  const fraction = () => (fields.uint(4) | 0) / fields.uint(4);
  const [width, height] = [Math.round(fraction()), Math.round(fraction())];
  const x = Math.floor((whole.width - width) / 2 + fraction());
  const y = Math.floor((whole.height - height) / 2 + fraction());
  const isInside =
    Math.min(x, y, width, height) >= 0 && x + width <= whole.width && y + height <= whole.height;
  if (!isInside) throw corrupt("the part to show lies outside the picture");
  return turnRect({ x, y, width, height }, whole, invert(turn));
}

/** The descriptions of colour that are of these kinds. `nclx` is primaries, curve, matrix and range. */
const described = (properties: Box[], ...kinds: string[]) =>
  properties
    .filter(({ type }) => type === "colr")
    .flatMap(({ body }) => kinds.flatMap((kind) => after(body, kind) ?? []));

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
    exif: exif && exif.length > 4 ? exif.subarray(4 + new Reader(exif, "big").uint(4)) : undefined,
    xmp: find((type, details) => type === "mime" && details.includes("application/rdf+xml")),
  };
}

/** As `wasm/image/src/decode/heif/mod.rs` reads it. */
function describeChannel(file: Uint8Array, channel: Channel) {
  const { columns, rows, tile, samples } = channel;
  const { settings, maxArea, memory } = codecOf(channel);
  const list = (parts: Uint8Array[]) => [
    parts.length,
    ...parts.flatMap((part) => rangeIn(file, part)),
  ];
  const layout = [
    ...[columns, rows, tile.width, tile.height, maxArea, samples.length, ...settings],
    ...samples.flatMap(({ parameterSets, data }) => [...list(parameterSets), ...list(data)]),
  ];
  return { layout, memory: memory + 16 * layout.length };
}

export function readHeif(file: Uint8Array): Header {
  const moving = movingPictures(readTracks(file));
  // A sequence need not have items, but its metadata would be among them.
  const items = findBody(readBoxes(file), "meta") && new Items(file);
  const pictures = moving ?? (items && stillPictures(items));
  if (!pictures) throw corrupt("there is no meta box");
  const { colour, alpha, animation, properties, premultiplied } = pictures;
  const { x, y, width, height } = visiblePart(pictures);
  const [codes] = described(properties, "nclx");
  const [, primaries = 0, , transfer = 0, , matrix = 0, range = 0] = codes ?? [];
  const light = findBody(properties, "clli");
  const peakNits = light ? new Reader(light, "big").uint(2) : 0;
  const isHdr = HDR_TRANSFERS.includes(transfer);
  // Tone mapping replaces the curve that a profile would describe.
  const [embedded] = isHdr ? [] : described(properties, "prof", "rICC");
  const channels = [colour, alpha].flatMap((channel) =>
    channel ? describeChannel(file, channel) : [],
  );
  return {
    width,
    height,
    alpha: alpha !== undefined,
    animation,
    orientation: readOrientation(properties),
    ...(items && readMetadata(items)),
    profile: embedded ?? profileOfCodes(primaries, transfer),
    decoder: {
      open: "open_heif",
      layout: [
        ...[x, y, width, height, Number(alpha !== undefined), Number(premultiplied), peakNits],
        ...[Number(codes !== undefined), primaries, transfer, matrix, range >> 7],
        ...channels.flatMap(({ layout }) => layout),
      ],
      memory: 16 * pictures.width + channels.reduce((sum, { memory }) => sum + memory, 0),
    },
  };
}
