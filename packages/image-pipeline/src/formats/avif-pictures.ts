/** Finds the AV1 data of an AVIF: one picture, a grid of tiles, or a sequence, each with its alpha. */

import { ImageError, type Size } from "@selvedge/image-url";
import { corrupt, Reader } from "../bytes.ts";
import { areaOf } from "../geometry/orientation.ts";
import { type Animation, partCounter } from "./container.ts";
import { type Box, bodyOf, type Items } from "./heif.ts";
import type { Track } from "./heif-tracks.ts";

const ALPHA_URN = /alpha|auxid:1/;
/** The decoder pads each side of a picture to a multiple of this. */
const ALIGNMENT = 128;
/** Eight frames to predict from, the one being decoded, and the one being read. */
const FRAMES_IN_A_SEQUENCE = 10;
const DECODER_BASE = 2 ** 20;

/** The colour or the alpha of every frame. */
export interface Channel {
  columns: number;
  rows: number;
  tile: Size;
  /** The properties of a tile. */
  properties: Box[];
  /** Frame by frame, and within each row by row. */
  samples: Uint8Array[][];
}

export interface Pictures extends Size {
  properties: Box[];
  colour: Channel;
  alpha?: Channel;
  premultiplied: boolean;
  animation?: Animation;
}

function sizeIn(properties: Box[]): Size {
  const fields = new Reader(bodyOf(properties, "ispe"), "big", 4);
  return { width: fields.uint(4), height: fields.uint(4) };
}

function channelOf(items: Items, tiles: number[], columns: number): Channel {
  if (tiles.some((tile) => items.typeOf(tile) !== "av01")) {
    throw new ImageError(
      "unsupportedFormat",
      "Not supported: an AVIF that is composed in this way",
    );
  }
  const properties = items.propertiesOf(tiles[0] ?? 0);
  const count = partCounter();
  const samples = tiles.map((tile) => {
    const pieces = items.piecesOf(tile);
    count(pieces.length);
    return pieces;
  });
  return { columns, rows: tiles.length / columns, tile: sizeIn(properties), properties, samples };
}

function tilesOf(items: Items, item: number): [tiles: number[], columns: number] {
  if (items.typeOf(item) !== "grid") return [[item], 1];
  const [, , lastRow = 0, lastColumn = 0] = items.piecesOf(item)[0] ?? [];
  const tiles = items.references.find(({ type, from }) => type === "dimg" && from === item)?.to;
  if (tiles?.length !== (lastRow + 1) * (lastColumn + 1)) throw corrupt("a tile is missing");
  return [tiles, lastColumn + 1];
}

export function stillPictures(items: Items): Pictures {
  const isAlpha = ({ type, body }: Box) =>
    type === "auxC" && ALPHA_URN.test(new TextDecoder().decode(body.subarray(0, 64)));
  const alphas = new Map(
    items.references
      .filter(({ type, from }) => type === "auxl" && items.propertiesOf(from).some(isAlpha))
      .map(({ from, to }) => [to[0], from]),
  );
  const [tiles, columns] = tilesOf(items, items.primary);
  // Alpha belongs either to the whole picture or to each of its tiles.
  const whole = alphas.get(items.primary);
  const [alphaTiles, alphaColumns] =
    whole === undefined
      ? [tiles.flatMap((tile) => alphas.get(tile) ?? []), columns]
      : tilesOf(items, whole);
  const hasAlpha = whole !== undefined || alphaTiles.length === tiles.length;
  const colour = channelOf(items, tiles, columns);
  const own = items.propertiesOf(items.primary);
  return {
    ...sizeIn(own),
    properties: [...own, ...colour.properties.filter(({ type }) => type === "colr")],
    colour,
    alpha: hasAlpha ? channelOf(items, alphaTiles, alphaColumns) : undefined,
    premultiplied: items.references.some(({ type }) => type === "prem"),
  };
}

export function movingPictures(tracks: Track[]): Pictures | undefined {
  const isAuxiliary = ({ references }: Track) => references.includes("auxl");
  const [main, alpha] = [tracks.find((track) => !isAuxiliary(track)), tracks.find(isAuxiliary)];
  const channel = ({ width, height, properties, samples }: Track): Channel => ({
    columns: 1,
    rows: 1,
    tile: { width, height },
    properties,
    samples: samples.map((sample) => [sample]),
  });
  return (
    main && {
      width: main.width,
      height: main.height,
      properties: main.properties,
      colour: channel(main),
      alpha: alpha && channel(alpha),
      premultiplied: main.references.includes("prem"),
      animation: { delays: main.delays, plays: main.plays },
    }
  );
}

export const paddedArea = ({ width, height }: Size) =>
  areaOf({
    width: Math.ceil(width / ALIGNMENT) * ALIGNMENT,
    height: Math.ceil(height / ALIGNMENT) * ALIGNMENT,
  });

export const lengthOf = (pieces: Uint8Array[]) =>
  pieces.reduce((sum, { length }) => sum + length, 0);

/** The planes of each tile or frame that is kept, and the decoder's notes on the one at hand. */
export function decoderMemoryOf({ columns, rows, tile, properties, samples }: Channel): number {
  const flags = bodyOf(properties, "av1C")[2] ?? 0;
  const [deep, grey, halvedAcross, halvedDown] = [0x40, 0x10, 0x08, 0x04].map((bit) => flags & bit);
  const planes = grey ? 1 : 1 + 2 / (halvedAcross ? 2 : 1) / (halvedDown ? 2 : 1);
  const isSequence = samples.length > columns * rows;
  const kept = isSequence ? FRAMES_IN_A_SEQUENCE : columns * rows;
  const perPixel = kept * planes * (deep ? 2 : 1) + (isSequence ? 2.5 : 0.7);
  const longest = samples.reduce((most, pieces) => Math.max(most, lengthOf(pieces)), 0);
  return DECODER_BASE + 512 * tile.width + perPixel * paddedArea(tile) + longest;
}
