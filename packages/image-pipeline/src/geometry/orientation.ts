import type { Size } from "@selvedge/image-url";

export interface Rect extends Size {
  x: number;
  y: number;
}

/** One of the eight ways to turn and flip, as bits: the transposition first, then the flips. */
export type Orientation = number;

export const UPRIGHT: Orientation = 0;
const TRANSPOSE = 1;
export const FLIP_X = 2;
export const FLIP_Y = 4;

/** Clockwise. */
export const ROTATIONS = { 90: TRANSPOSE | FLIP_X, 180: FLIP_X | FLIP_Y, 270: TRANSPOSE | FLIP_Y };

/** What makes a picture upright, for each value of EXIF's tag from 1 to 8. */
const EXIF_ORIENTATIONS = [
  UPRIGHT,
  FLIP_X,
  ROTATIONS[180],
  FLIP_Y,
  TRANSPOSE,
  ROTATIONS[90],
  TRANSPOSE | FLIP_X | FLIP_Y,
  ROTATIONS[270],
];

export const fromExif = (value = 1): Orientation => EXIF_ORIENTATIONS[value - 1] ?? UPRIGHT;
export const toExif = (orientation: Orientation) => EXIF_ORIENTATIONS.indexOf(orientation) + 1;

const swapFlips = (bits: Orientation) =>
  (bits & TRANSPOSE) | ((bits & FLIP_X) << 1) | ((bits & FLIP_Y) >> 1);

export const compose = (first: Orientation, then: Orientation): Orientation =>
  (then & TRANSPOSE ? swapFlips(first) : first) ^ then;

export const invert = (orientation: Orientation): Orientation =>
  orientation & TRANSPOSE ? swapFlips(orientation) : orientation;

export const turnSize = ({ width, height }: Size, orientation: Orientation): Size =>
  orientation & TRANSPOSE ? { width: height, height: width } : { width, height };

/** Where `rect`, inside a picture of `size`, lies once that picture is turned. */
export function turnRect(rect: Rect, size: Size, orientation: Orientation): Rect {
  const [whole, part] = [turnSize(size, orientation), turnSize(rect, orientation)];
  const [x, y] = orientation & TRANSPOSE ? [rect.y, rect.x] : [rect.x, rect.y];
  return {
    ...part,
    x: orientation & FLIP_X ? whole.width - x - part.width : x,
    y: orientation & FLIP_Y ? whole.height - y - part.height : y,
  };
}

export const boundsOf = ({ width, height }: Size): Rect => ({ x: 0, y: 0, width, height });
export const areaOf = ({ width, height }: Size) => width * height;

/** The smallest rectangle that holds all of these. */
export function around(boxes: Rect[]): Rect {
  const [x, y] = [Math.min(...boxes.map((box) => box.x)), Math.min(...boxes.map((box) => box.y))];
  const right = Math.max(...boxes.map((box) => box.x + box.width));
  const bottom = Math.max(...boxes.map((box) => box.y + box.height));
  return { x, y, width: right - x, height: bottom - y };
}
