/** The container of a still AVIF. */

import type { Size } from "@selvedge/image-url";
import { bigEndian, concat, latin1, type Piece } from "../../bytes.ts";
import type { Metadata } from "../format.ts";
import { writeBox } from "./items.ts";

export interface Av1Picture {
  /** The body of its `av1C` box. */
  configuration: Uint8Array;
  data: Uint8Array;
}

interface Item {
  type: string;
  data: Uint8Array;
  properties: Uint8Array[];
  /** How it relates to the first item. */
  reference?: string;
}

const VERSION_0 = [0, 0, 0, 0];
const ESSENTIAL = 0x80;
const [BT709, DISPLAY_P3, SRGB_CURVE, BT601_MATRIX, FULL_RANGE] = [1, 12, 13, 6, 0x80];

const shorts = (...values: number[]) => values.flatMap((value) => bigEndian(value, 2));
const words = (...values: number[]) => values.flatMap((value) => bigEndian(value, 4));
const fullBox = (type: string, ...pieces: Piece[]) => writeBox(type, VERSION_0, ...pieces);

/** Each item's data follows the last one's, from `start` on. */
function writeMeta(items: Item[], start: number): Uint8Array {
  let [end, properties] = [start, 0];
  const locations = items.map(({ data: { length } }, index) => {
    end += length;
    return [...shorts(index + 1, 0, 1), ...words(end - length, length)];
  });
  const entries = items.map(({ type }, index) =>
    writeBox("infe", [2, 0, 0, 0], shorts(index + 1, 0), latin1(`${type}\0`)),
  );
  const references = items.flatMap(({ reference }, index) =>
    reference ? writeBox(reference, shorts(index + 1, 1, 1)) : [],
  );
  // The first property of a picture is its configuration.
  const associations = items.flatMap(({ properties: own }, index) =>
    own.length > 0
      ? [
          [
            ...shorts(index + 1),
            own.length,
            ...own.map((_, at) => ++properties | (at === 0 ? ESSENTIAL : 0)),
          ],
        ]
      : [],
  );
  return fullBox(
    "meta",
    fullBox("hdlr", words(0), latin1("pict"), words(0, 0, 0), [0]),
    fullBox("pitm", shorts(1)),
    fullBox("iloc", [0x44, 0], shorts(items.length), ...locations),
    fullBox("iinf", shorts(items.length), ...entries),
    references.length > 0 ? fullBox("iref", ...references) : [],
    writeBox(
      "iprp",
      writeBox("ipco", ...items.flatMap((item) => item.properties)),
      fullBox("ipma", words(associations.length), ...associations),
    ),
  );
}

/** A `profile` is that of Display P3: some viewers read only it, and some only the codes. */
export function writeAvif(
  size: Size,
  [colour, alpha]: Av1Picture[],
  { exif, profile }: Metadata,
): Uint8Array {
  const picture = (
    { configuration, data }: Av1Picture,
    channels: number,
    ...more: Uint8Array[]
  ): Item => ({
    type: "av01",
    data,
    properties: [
      writeBox("av1C", configuration),
      fullBox("ispe", words(size.width, size.height)),
      fullBox("pixi", [channels], new Uint8Array(channels).fill(8)),
      ...more,
    ],
  });
  const codes = shorts(profile ? DISPLAY_P3 : BT709, SRGB_CURVE, BT601_MATRIX);
  const colours = [
    writeBox("colr", latin1("nclx"), codes, [FULL_RANGE]),
    ...(profile ? [writeBox("colr", latin1("prof"), profile)] : []),
  ];
  const isAlpha = fullBox("auxC", latin1("urn:mpeg:mpegB:cicp:systems:auxiliary:alpha\0"));
  const items = [
    colour && picture(colour, 3, ...colours),
    alpha && { ...picture(alpha, 1, isAlpha), reference: "auxl" },
    exif && { type: "Exif", data: concat([words(0), exif]), properties: [], reference: "cdsc" },
  ].filter((item) => item !== undefined);
  const fileType = writeBox("ftyp", latin1("avif"), words(0), latin1("avifmif1miaf"));
  // Offsets have a fixed width, so a draft shows where the data will begin.
  const meta = writeMeta(items, fileType.length + writeMeta(items, 0).length + 8);
  const length = items.reduce((sum, { data }) => sum + data.length, 8);
  return concat([fileType, meta, words(length), latin1("mdat"), ...items.map(({ data }) => data)]);
}
