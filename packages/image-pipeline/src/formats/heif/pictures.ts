/** Finds the coded data of a HEIF: one picture, a grid of tiles, or a sequence, each with its alpha. */

import type { Size } from "@selvedge/image-url";
import { corrupt, Reader, unsupported } from "../../bytes.ts";
import { areaOf } from "../../geometry/orientation.ts";
import { type Animation, checkChunks, partCounter } from "../format.ts";
import { parameterSetsOf } from "./codecs.ts";
import { type Box, bodyOf, type Items } from "./items.ts";
import type { Track } from "./tracks.ts";

const ALPHA_URN = /auxiliary:alpha|auxid:1\0/;
/** Those that are applied, and those that change nothing on a web page. */
const KNOWN_PROPERTIES =
  /av1C|hvcC|a1op|a1lx|lsel|ispe|pixi|pasp|auxC|colr|clli|mdcv|cclv|amve|clap|irot|imir/;

/** The colour or the alpha of every frame. */
export interface Channel {
  columns: number;
  rows: number;
  tile: Size;
  /** The properties of a tile. */
  properties: Box[];
  /** Frame by frame, and within each row by row. */
  samples: { parameterSets: Uint8Array[]; data: Uint8Array[] }[];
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

function propertiesOf(items: Items, item: number): Box[] {
  const properties = items.propertiesOf(item);
  if (properties.some(({ type, essential }) => essential && !KNOWN_PROPERTIES.test(type))) {
    throw unsupported("a picture that depends on a property of a newer kind");
  }
  return properties;
}

function channelOf(items: Items, tiles: number[], columns: number, size: Size): Channel {
  if (tiles.some((tile) => !["av01", "hvc1"].includes(items.typeOf(tile) ?? ""))) {
    throw unsupported("a picture that is not AV1 or HEVC, alone or in a grid");
  }
  const properties = propertiesOf(items, tiles[0] ?? 0);
  const [tile, rows] = [sizeIn(properties), tiles.length / columns];
  if (columns * tile.width < size.width || rows * tile.height < size.height) {
    throw corrupt("the tiles are not of the size that the header states");
  }
  const count = partCounter();
  const samples = tiles.map((item) => {
    const [parameterSets, data] = [parameterSetsOf(items.propertiesOf(item)), items.piecesOf(item)];
    count(parameterSets.length + data.length + items.propertiesOf(item).length);
    return { parameterSets, data };
  });
  checkChunks(
    samples.flatMap(({ parameterSets, data }) => [...parameterSets, ...data]),
    tiles.length * areaOf(tile),
  );
  return { columns, rows, tile, properties, samples };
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
  const own = propertiesOf(items, items.primary);
  const size = sizeIn(own);
  const colour = channelOf(items, tiles, columns, size);
  if (whole !== undefined && areaOf(sizeIn(items.propertiesOf(whole))) !== areaOf(size)) {
    throw unsupported("a picture whose alpha is of another size");
  }
  return {
    ...size,
    properties: [...own, ...colour.properties.filter(({ type }) => type === "colr")],
    colour,
    alpha: hasAlpha ? channelOf(items, alphaTiles, alphaColumns, size) : undefined,
    premultiplied: items.references.some(
      ({ type, from }) => type === "prem" && from === items.primary,
    ),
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
    samples: samples.map((sample) => ({ parameterSets: [], data: [sample] })),
  });
  if (main && alpha && (alpha.width !== main.width || alpha.height !== main.height)) {
    throw unsupported("a picture whose alpha is of another size");
  }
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
