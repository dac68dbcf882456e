import type { ColourTrim, FocalPoint, Size } from "@selvedge/image-url";
import { type Core, colourWord, type Picture, WHITE } from "./engine/core.ts";
import type { Engines } from "./engine/engines.ts";
import { headsIn, SEARCH_SIDES, unpackWeights } from "./geometry/faces.ts";
import { fit } from "./geometry/fit.ts";
import type { View } from "./geometry/layout.ts";
import { areaOf, around, FLIP_X, type Rect, turnSize, UPRIGHT } from "./geometry/orientation.ts";
import { PREVIEW_SIDE, salientPoint } from "./geometry/saliency.ts";
import type { Source } from "./source.ts";

/**
 * A JPEG shrunk block by block aliases near its new resolution. At least this much shrinking is
 * left to the Lanczos filter, which removes those frequencies.
 */
const MIN_FILTERED_SHRINK = 1.75;

/** A turned picture is cut into strips of this size, or into this many if it is larger still. */
const STRIP_BYTES = 16 * 2 ** 20;
const MAX_STRIPS = 4;

export const FULL_SIZE = 8;

/** The size at which to decode `source` for `view`, in eighths. */
export function decodingScale(source: Source, { region, size, orientation }: View): number {
  if (!source.decoder.shrinks) return FULL_SIZE;
  const target = turnSize(size, orientation);
  const scale = Math.max(target.width / region.width, target.height / region.height);
  return Math.min(Math.ceil(FULL_SIZE * scale * MIN_FILTERED_SHRINK), FULL_SIZE);
}

/** Rows that a turned picture keeps. The source is read once for each strip of so many. */
export function stripHeight({ size, orientation }: View): number {
  if (orientation === UPRIGHT || orientation === FLIP_X) return 0;
  return Math.ceil(size.height / Math.min(Math.ceil((4 * areaOf(size)) / STRIP_BYTES), MAX_STRIPS));
}

/**
 * Starts to read `source` from its first frame, into sRGB, Display P3, or its own colour space.
 * Pictures of the last one must be held or used up.
 */
export function openSource(
  engines: Engines,
  { file, decoder, profile }: Source,
  eighths = FULL_SIZE,
  colours: "srgb" | "p3" | "own" = "srgb",
): void {
  const core = engines.get("core");
  core.inputs = [file, new Uint8Array(Uint32Array.from(decoder.layout ?? []).buffer), profile];
  core.call(decoder.open, eighths);
  if (colours !== "own") core.call("convert_colours", Number(colours === "p3"));
}

function atNextFrame(engines: Engines): Core {
  const core = engines.get("core");
  core.call("next_frame");
  return core;
}

/** The next frame of the open source. The one before must be held or used up. */
export function readFrame(engines: Engines, view: View): Picture {
  const { region, size, orientation } = view;
  const { width, height } = turnSize(size, orientation);
  const from = [region.x, region.y, region.width, region.height] as const;
  const handle = atNextFrame(engines).call(
    "read_frame",
    ...from,
    width,
    height,
    orientation,
    stripHeight(view),
  );
  return { handle, width: size.width, height: size.height };
}

function firstFrameOnWhite(engines: Engines, source: Source, view: View): Picture {
  openSource(engines, source, decodingScale(source, view));
  const preview = readFrame(engines, view);
  engines.get("core").call("underlay", preview.handle, colourWord(WHITE));
  return preview;
}

/** The first frame on white, as RGBA. */
export function readPreview(engines: Engines, source: Source, view: View): Uint8Array {
  const [core, { handle }] = [engines.get("core"), firstFrameOnWhite(engines, source, view)];
  return core.outputOf(() => core.call("output_pixels", handle));
}

/** The box around all the heads in `view`, in shares of its sides. */
export function findFaces(engines: Engines, source: Source, view: View): Rect | undefined {
  const [core, weights] = [engines.get("core"), unpackWeights(engines.faceModel)];
  const sizeAt = (side: number) =>
    fit(view.size, { width: side, height: side, fit: "contain" }).scaled;
  const { handle } = firstFrameOnWhite(engines, source, {
    ...view,
    size: sizeAt(Math.max(...SEARCH_SIDES)),
  });
  core.inputs[3] = weights;
  const heads = SEARCH_SIDES.map(sizeAt).flatMap((size) => {
    const guesses = core.outputOf(() => core.call("guess_faces", handle, size.width, size.height));
    return headsIn(new Float32Array(guesses.buffer), size);
  });
  core.call("release", handle);
  return heads.length > 0 ? around(heads) : undefined;
}

export function findSubject(engines: Engines, source: Source, view: View, share: Size): FocalPoint {
  const size = fit(view.size, { width: PREVIEW_SIDE, height: PREVIEW_SIDE }).scaled;
  return salientPoint(readPreview(engines, source, { ...view, size }), size, share);
}

/** The box around everything unlike the border colour, in any of the first `frames` frames. */
export function findContent(
  engines: Engines,
  source: Source,
  trim: ColourTrim,
  frames: number,
): Rect {
  const core = engines.get("core");
  const colour = trim.colour ? colourWord(trim.colour) : 0;
  openSource(engines, source);
  const find = () =>
    atNextFrame(engines).call(
      "find_content",
      Number(trim.colour !== undefined),
      colour,
      trim.tolerance,
    );
  return around(Array.from({ length: frames }, () => core.rectFrom(find)));
}
