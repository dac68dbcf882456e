import { type AreaTrim, ImageError, type Length, type Size } from "@selvedge/image-url";
import type { Rect } from "./orientation.ts";

const toPixels = (length: Length | undefined, side: number) =>
  length && ("pixels" in length ? length.pixels : Math.round(length.fraction * side));

/** The first pixel kept along one axis, and the one after the last. */
function keptSpan(side: number, ...lengths: (Length | undefined)[]): [start: number, end: number] {
  const [before, after, size] = lengths.map((length) => toPixels(length, side));
  const end = side - (after ?? 0);
  if (size === undefined) return [before ?? 0, end];
  // A size with only the far side given is measured back from there.
  const start = before ?? (after === undefined ? 0 : Math.max(end - size, 0));
  return [start, Math.min(start + size, end)];
}

/** What is left of an upright picture: the part of `content` that `trim` does not cut away. */
export function trimmed(size: Size, content: Rect, trim: AreaTrim = {}): Rect {
  const [left, right] = keptSpan(size.width, trim.left, trim.right, trim.width);
  const [top, bottom] = keptSpan(size.height, trim.top, trim.bottom, trim.height);
  const [x, y] = [Math.max(left, content.x), Math.max(top, content.y)];
  const width = Math.min(right, content.x + content.width) - x;
  const height = Math.min(bottom, content.y + content.height) - y;
  if (width < 1 || height < 1) {
    throw new ImageError(
      "badOptions",
      `Option trim leaves nothing of the ${size.width}x${size.height} image`,
    );
  }
  return { x, y, width, height };
}

/** `rect` with `margin` more on each side, as far as the picture reaches. */
export function widen(rect: Rect, margin: number, size: Size): Rect {
  const [x, y] = [Math.max(rect.x - margin, 0), Math.max(rect.y - margin, 0)];
  return {
    x,
    y,
    width: Math.min(rect.x + rect.width + margin, size.width) - x,
    height: Math.min(rect.y + rect.height + margin, size.height) - y,
  };
}
