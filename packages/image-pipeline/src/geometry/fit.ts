import type { Edits, FocalPoint, Size } from "@selvedge/image-url";

export interface Fitted {
  /** How much of the source is used, in its own pixels; not always a whole number of them. */
  window: Size;
  /** What that is scaled to. */
  scaled: Size;
  /** That with its padding. */
  canvas: Size;
}

const scale = ({ width, height }: Size, factor: number): Size => ({
  width: Math.max(1, Math.round(width * factor)),
  height: Math.max(1, Math.round(height * factor)),
});

/** Applies `width`, `height` and `fit` to a picture of this size. */
export function fit(source: Size, edits: Pick<Edits, "width" | "height" | "fit">): Fitted {
  const box = { width: edits.width ?? Infinity, height: edits.height ?? Infinity };
  const ratios = [box.width / source.width, box.height / source.height];
  const [inside, around] = [Math.min(...ratios), Math.max(...ratios)];
  const whole = (scaled: Size, canvas = scaled) => ({ window: source, scaled, canvas });
  const cropped = (scaled: Size, factor: number) => ({
    window: {
      width: Math.min(scaled.width / factor, source.width),
      height: Math.min(scaled.height / factor, source.height),
    },
    scaled,
    canvas: scaled,
  });

  switch (edits.fit ?? "scale-down") {
    case "scale-down":
      return whole(scale(source, Math.min(inside, 1)));
    case "contain":
      return whole(scale(source, inside));
    case "scale-up":
      return whole(scale(source, Math.max(inside, 1)));
    case "pad":
      return whole(scale(source, Math.min(inside, 1)), box);
    case "squeeze":
      return whole(box);
    case "cover":
      return cropped(box, around);
    case "crop":
      return cropped(
        { width: Math.min(box.width, source.width), height: Math.min(box.height, source.height) },
        Math.min(around, 1),
      );
    case "aspect-crop":
      return cropped(scale(box, 1 / Math.max(around, 1)), Math.min(around, 1));
  }
}

export const CENTRE: FocalPoint = { x: 0.5, y: 0.5, mode: "box-center" };

/** Where a window begins along one axis. Whole pixels keep an unscaled crop sharp. */
export function windowOffset(
  whole: number,
  window: number,
  at: number,
  mode: FocalPoint["mode"],
): number {
  const spare = whole - window;
  const offset = mode === "remainder" ? at * spare : at * whole - window / 2;
  const clamped = Math.min(Math.max(offset, 0), spare);
  return Number.isInteger(window) ? Math.floor(clamped) : clamped;
}
