/** Kinds of AVIF and HEIC that sharp cannot write, put together from stills that it can. */

import type { Sharp } from "sharp";
import { bigEndian, concat, latin1, type Piece } from "../src/bytes.ts";
import { type Box, Items, writeBox } from "../src/formats/heif/items.ts";
import { type Channel, stillPictures } from "../src/formats/heif/pictures.ts";

export const words = (...values: number[]) => values.flatMap((value) => bigEndian(value, 4));
const shorts = (...values: number[]) => values.flatMap((value) => bigEndian(value, 2));
const write = ({ type, body }: Box) => writeBox(type, body);

const fileType = (brand: string) =>
  writeBox(
    "ftyp",
    latin1(brand),
    words(0),
    latin1(`${brand === "heic" ? "heic" : "avif"}mif1miaf`),
  );
const HIDDEN = 1;
/** The data comes first, so that its offsets are known. */
const DATA_START = fileType("avif").length + 8;

export async function encodedParts(image: Sharp) {
  return stillPictures(new Items(await image.avif({ effort: 0, quality: 80 }).toBuffer()));
}

const dataOf = ({ samples }: Channel) => concat(samples.flatMap(({ data }) => data));

/** Equal tiles, row by row, of which the picture shows `width` by `height`. */
export function gridOf(
  tiles: Channel[],
  columns: number,
  [width, height]: [number, number],
  ...extra: Uint8Array[]
) {
  const grid = [0, 0, tiles.length / columns - 1, columns - 1, ...shorts(width, height)];
  const isHevc = tiles[0]?.properties.some(({ type }) => type === "hvcC");
  const data: Piece[] = [grid, ...tiles.map(dataOf)];
  const ids = data.map((_, index) => index + 1);
  const [own, shared] = [
    [writeBox("ispe", words(0, width, height)), ...extra],
    tiles[0]?.properties.map(write) ?? [],
  ];
  const extentOf = (index: number) =>
    words(DATA_START + concat(data.slice(0, index)).length, data[index]?.length ?? 0);
  const meta = writeBox(
    "meta",
    words(0),
    writeBox("hdlr", words(0, 0), latin1("pict"), words(0, 0, 0), [0]),
    writeBox("pitm", words(0), shorts(1)),
    writeBox(
      "iloc",
      words(0),
      [0x44, 0],
      shorts(ids.length),
      ...ids.map((id) => [...shorts(id, 0, 1), ...extentOf(id - 1)]),
    ),
    writeBox(
      "iinf",
      words(0),
      shorts(ids.length),
      ...ids.map((id) =>
        writeBox(
          "infe",
          [2, 0, 0, id === 1 ? 0 : HIDDEN],
          shorts(id, 0),
          latin1(id === 1 ? "grid\0" : isHevc ? "hvc1\0" : "av01\0"),
        ),
      ),
    ),
    writeBox("iref", words(0), writeBox("dimg", shorts(1, tiles.length, ...ids.slice(1)))),
    writeBox(
      "iprp",
      writeBox("ipco", ...own, ...shared),
      // In two boxes, as some writers make them. sharp reads both.
      writeBox("ipma", words(0, 1), shorts(1), [own.length, ...own.map((_, at) => 0x81 + at)]),
      writeBox(
        "ipma",
        words(1, tiles.length),
        ...ids
          .slice(1)
          .map((id) => [
            ...shorts(id),
            shared.length,
            ...shorts(...shared.map((_, at) => own.length + 1 + at)),
          ]),
      ),
    ),
  );
  return concat([fileType(isHevc ? "heic" : "avif"), writeBox("mdat", ...data), meta]);
}

function track(
  frames: Channel[],
  start: number,
  delays: number[],
  plays: number,
  ...extra: Uint8Array[]
) {
  const { tile, properties } = frames[0] as Channel;
  const once = delays.reduce((sum, delay) => sum + delay);
  const entry = writeBox(
    "av01",
    new Uint8Array(24),
    shorts(tile.width, tile.height),
    new Uint8Array(50),
    ...properties.map(write),
  );
  const tables = writeBox(
    "stbl",
    writeBox("stsd", words(0, 1), entry),
    writeBox("stts", words(0, delays.length, ...delays.flatMap((delay) => [1, delay]))),
    writeBox("stsc", words(0, 1, 1, frames.length, 1)),
    writeBox("stsz", words(0, 0, frames.length, ...frames.map((frame) => dataOf(frame).length))),
    writeBox("stco", words(0, 1, start)),
  );
  return writeBox(
    "trak",
    writeBox("tkhd", words(0, 0, 0, 1, 0, plays ? plays * once : 2 ** 32 - 1)),
    writeBox("edts", writeBox("elst", words(plays === 1 ? 0 : 1, 1, once, 0, 0x10000))),
    ...extra,
    writeBox("mdia", writeBox("mdhd", words(0, 0, 0, 1000, once, 0)), writeBox("minf", tables)),
  );
}

/** Every frame is a key frame. Either all have transparency, or none. */
export async function animatedAvif(images: Sharp[], delays: number[], plays: number) {
  const encoded = new Map([...new Set(images)].map((image) => [image, encodedParts(image)]));
  const frames = await Promise.all(images.flatMap((image) => encoded.get(image) ?? []));
  const [colours, alphas] = [
    frames.map(({ colour }) => colour),
    frames.flatMap(({ alpha }) => alpha ?? []),
  ];
  const colourData = concat(colours.map(dataOf));
  const tracks = [track(colours, DATA_START, delays, plays)];
  if (alphas.length > 0) {
    const reference = writeBox("tref", writeBox("auxl", words(1)));
    tracks.push(track(alphas, DATA_START + colourData.length, delays, plays, reference));
  }
  return concat([
    fileType("avis"),
    writeBox("mdat", colourData, ...alphas.map(dataOf)),
    writeBox("moov", ...tracks),
  ]);
}
