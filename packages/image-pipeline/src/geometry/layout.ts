import type { ColourTrim, Edits, FocalPoint, Size } from "@selvedge/image-url";
import { CENTRE, fit, windowOffset } from "./fit.ts";
import {
  boundsOf,
  compose,
  FLIP_X,
  invert,
  type Orientation,
  type Rect,
  ROTATIONS,
  turnRect,
  turnSize,
  UPRIGHT,
} from "./orientation.ts";
import { trimmed, widen } from "./trim.ts";

/** What a decoder is asked for: a region of the stored picture, scaled, then turned. */
export interface View {
  region: Rect;
  /** After turning. */
  size: Size;
  orientation: Orientation;
}

/** All the geometry of one picture, worked out from the full size of the original. */
export interface Layout {
  view: View;
  /** `view.size` with its padding. */
  canvas: Size;
  /** That with its border. */
  size: Size;
}

/** The questions whose answers need pixels. Each costs a decode, and is asked only if it must be. */
export interface Inspector {
  /** What lies inside the border colour, in stored coordinates. */
  findContent(trim: ColourTrim): Rect;
  /** Where to centre a crop that keeps `share` of the width and height of `view`. */
  findSubject(view: View, share: Size): FocalPoint;
}

export function layOut(
  stored: Size & { orientation: Orientation },
  edits: Edits,
  inspector: Inspector,
): Layout {
  const upright = turnSize(stored, stored.orientation);
  const content = edits.colourTrim
    ? widen(inspector.findContent(edits.colourTrim), edits.colourTrim.keep, stored)
    : boundsOf(stored);
  const turn = compose(
    edits.mirror ? FLIP_X : UPRIGHT,
    edits.rotate ? ROTATIONS[edits.rotate] : UPRIGHT,
  );
  const kept = turnRect(
    trimmed(upright, turnRect(content, stored, stored.orientation), edits.areaTrim),
    upright,
    turn,
  );
  const orientation = compose(stored.orientation, turn);
  const viewOf = (rect: Rect, size: Size): View => ({
    region: turnRect(rect, turnSize(stored, orientation), invert(orientation)),
    size,
    orientation,
  });

  const { window, scaled, canvas } = fit(kept, edits);
  const share = { width: window.width / kept.width, height: window.height / kept.height };
  const crops = Math.min(share.width, share.height) < 0.999;
  const gravity = crops ? (edits.gravity ?? CENTRE) : CENTRE;
  const { x, y, mode } =
    gravity === "auto" ? inspector.findSubject(viewOf(kept, kept), share) : gravity;
  const region = {
    x: kept.x + windowOffset(kept.width, window.width, x, mode),
    y: kept.y + windowOffset(kept.height, window.height, y, mode),
    width: window.width,
    height: window.height,
  };
  const { top = 0, right = 0, bottom = 0, left = 0 } = edits.border ?? {};
  const size = { width: left + canvas.width + right, height: top + canvas.height + bottom };
  return { view: viewOf(region, scaled), canvas, size };
}
