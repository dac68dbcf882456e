/**
 * Finds a picture within borders, margins and caption bars.
 *
 * A margin cannot be told for certain from a plain sky or backdrop, so this gives up to three
 * guesses, and each is looked up.
 */
import { type Box, PREVIEW_SIZE, WHOLE } from "./preview.ts";

/** Grey levels by which compression and resampling disturb a plain line. */
const TOLERANCE = 10;
/** The share of a plain line's pixels that may be further off. */
const SPECKS = 0.02;
/** How much of the picture's height or width a caption bar may take. */
const DEEPEST_CAPTION = 0.4;
/** Pixels. A smaller box is too blurred to hash. */
const SMALLEST_SIDE = 32;
/** Pixels. Boxes whose edges are this close have nearly the same hash. */
const SAME_EDGE = 1;
/** Frames within frames, such as a border in a window on a desktop. */
const MAX_LAYERS = 4;

const SIDES = ["top", "bottom", "left", "right"] as const;
type Side = (typeof SIDES)[number];

export interface Guess {
  box: Box;
  removed: "border" | "caption";
  /** The box's share of the area inside the outermost margins. */
  share: number;
}

/** Where the picture may be, from the most cautious guess to the boldest. None if it fills `pixels`. */
export function findPicture(pixels: Uint8Array): Guess[] {
  const [unframed, uncaptioned] = [peel(pixels, WHOLE, false), peel(pixels, WHOLE, true)];
  let innermost = uncaptioned;
  for (let layer = 1; layer < MAX_LAYERS; layer++) innermost = peel(pixels, innermost, true);
  const guess = (box: Box, removed: Guess["removed"]) => ({
    box,
    removed,
    share: areaOf(box) / areaOf(unframed),
  });
  const guesses = [
    guess(unframed, "border"),
    guess(uncaptioned, "caption"),
    guess(innermost, "border"),
  ];
  const boxes = [WHOLE, ...guesses.map(({ box }) => box)];
  return guesses.filter(({ box }, at) => !boxes.slice(0, at + 1).some((it) => isSame(it, box)));
}

/** Takes one band of one colour off each side that has one. */
function peel(pixels: Uint8Array, outer: Box, pastText: boolean): Box {
  const box = { ...outer };
  for (const side of SIDES) {
    const length = isHorizontal(side) ? outer.bottom - outer.top : outer.right - outer.left;
    const reach = pastText ? DEEPEST_CAPTION * length : 0;
    box[side] += inwards(side) * bandDepth(pixels, outer, side, reach);
  }
  return Math.min(box.right - box.left, box.bottom - box.top) < SMALLEST_SIDE ? outer : box;
}

/** Lines that are not plain end the band, unless a plain one follows within `reach` of the edge. */
function bandDepth(pixels: Uint8Array, box: Box, side: Side, reach: number): number {
  const length = isHorizontal(side) ? box.bottom - box.top : box.right - box.left;
  const edge = lineOf(pixels, box, side, 0).sort();
  const colour = edge[edge.length >> 1] ?? 0;
  let depth = 0;
  for (let at = 0; at < length && (at === depth || (depth > 0 && at < reach)); at++) {
    if (isPlain(lineOf(pixels, box, side, at), colour)) depth = at + 1;
  }
  // The next line is a blend of the band and the picture.
  return depth && depth + 1;
}

function lineOf(pixels: Uint8Array, box: Box, side: Side, depth: number): Uint8Array {
  const at = inwards(side) > 0 ? box[side] + depth : box[side] - 1 - depth;
  if (isHorizontal(side)) {
    return pixels.slice(at * PREVIEW_SIZE + box.left, at * PREVIEW_SIZE + box.right);
  }
  const column = new Uint8Array(box.bottom - box.top);
  for (let y = 0; y < column.length; y++)
    column[y] = pixels[(box.top + y) * PREVIEW_SIZE + at] ?? 0;
  return column;
}

function isPlain(line: Uint8Array, colour: number): boolean {
  let allowed = SPECKS * line.length;
  for (const grey of line) if (Math.abs(grey - colour) > TOLERANCE && --allowed < 0) return false;
  return true;
}

function isHorizontal(side: Side): boolean {
  return side === "top" || side === "bottom";
}

function inwards(side: Side): number {
  return side === "top" || side === "left" ? 1 : -1;
}

function areaOf({ left, top, right, bottom }: Box): number {
  return (right - left) * (bottom - top);
}

function isSame(a: Box, b: Box): boolean {
  return SIDES.every((side) => Math.abs(a[side] - b[side]) <= SAME_EDGE);
}
