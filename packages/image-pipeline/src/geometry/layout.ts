import type { ColourTrim, Edits, FocalPoint, Size } from "@selvedge/image-url";
import { CENTRE, type Fitted, fit, windowOffset } from "./fit.ts";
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
  /** The box around the heads in `view`, in shares of its sides. */
  findFaces(view: View): Rect | undefined;
}

/** How much of `view` a crop keeps, and around which point. */
function frame(
  view: View,
  { window, scaled }: Fitted,
  edits: Edits,
  inspector: Inspector,
): FocalPoint & { window: Size } {
  const { gravity = CENTRE, zoom = 0 } = edits;
  const share = { width: window.width / view.size.width, height: window.height / view.size.height };
  if (Math.min(share.width, share.height) >= 0.999 && zoom === 0) return { ...CENTRE, window };
  if (gravity === "auto") return { ...inspector.findSubject(view, share), window };
  if (gravity !== "face") return { ...gravity, window };
  const heads = inspector.findFaces(view);
  if (!heads) return { ...CENTRE, window };
  // Of these fits, only `cover` enlarges.
  const least = edits.fit === "cover" ? 0 : scaled.width / window.width;
  const tightest = Math.min(
    Math.max(heads.width / share.width, heads.height / share.height, least),
    1,
  );
  const factor = 1 - zoom * (1 - tightest);
  return {
    x: heads.x + heads.width / 2,
    y: heads.y + heads.height / 2,
    mode: "box-center",
    window: { width: factor * window.width, height: factor * window.height },
  };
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

  const fitted = fit(kept, edits);
  const { scaled, canvas } = fitted;
  const { window, x, y, mode } = frame(viewOf(kept, kept), fitted, edits, inspector);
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
