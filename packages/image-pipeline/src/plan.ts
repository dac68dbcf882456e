/** Everything that is decided about a job before its pixels are made. */

import {
  type Edits,
  ImageError,
  type OutputFormat,
  type Overlay,
  type Transform,
} from "@selvedge/image-url";
import { reserveForDecoding } from "./budget.ts";
import { tooLarge } from "./bytes.ts";
import { findContent, findFaces, findSubject } from "./decode.ts";
import type { Engines } from "./engine/engines.ts";
import { type Layout, layOut } from "./geometry/layout.ts";
import { areaOf } from "./geometry/orientation.ts";
import { MAX_ANIMATION_AREA, MAX_FRAMES, MAX_SOURCE_AREA } from "./limits.ts";
import type { Source } from "./source.ts";

/** One picture of a job, the main one or an overlay, with all that will be done to it. */
export interface Layer<Options extends Edits = Edits> {
  source: Source;
  edits: Options;
  layout: Layout;
}

export interface Job {
  main: Layer<Transform>;
  overlays: Layer<Overlay>[];
  /** How many frames the result has. */
  frames: number;
}

/** The face detector's weights and its largest two layers. */
const FACE_SEARCH_MEMORY = 16 * 2 ** 20;

const STILL_FORMATS: OutputFormat[] = ["jpeg", "baseline-jpeg", "png"];

export function framesToKeep(source: Source, { still, formats = [] }: Transform): number {
  const staysAnimated = !still && !formats.some((format) => STILL_FORMATS.includes(format));
  return (staysAnimated && source.animation?.delays.length) || 1;
}

export const isTooLongToTransform = (source: Source, frames: number) =>
  frames > MAX_FRAMES || (frames > 1 && frames * areaOf(source) > MAX_ANIMATION_AREA);

/** Whether the edits could put transparency into an opaque picture. */
function addsTransparency({ main: { edits }, overlays }: Job): boolean {
  return (
    [edits.background, edits.border?.colour].some((colour) => colour && colour[3] < 255) ||
    overlays.some(({ edits: { composite = "over" } }) => ["in", "out", "xor"].includes(composite))
  );
}

export const mayBeTranslucent = (job: Job) =>
  addsTransparency(job) || (job.main.source.alpha && !job.main.edits.background);

function planLayer<Options extends Edits>(
  engines: Engines,
  source: Source,
  edits: Options,
  frames: number,
): Layer<Options> {
  const layout = layOut(source, edits, {
    findContent(trim) {
      reserveForDecoding(engines, source);
      return findContent(engines, source, trim, frames);
    },
    findFaces(view) {
      reserveForDecoding(engines, source, FACE_SEARCH_MEMORY);
      return findFaces(engines, source, view);
    },
    findSubject(view, share) {
      reserveForDecoding(engines, source);
      return findSubject(engines, source, view, share);
    },
  });
  const { width, height } = layout.size;
  if (areaOf(layout.size) > MAX_SOURCE_AREA) {
    throw tooLarge(
      `A result of ${width}x${height} is over the limit of ${MAX_SOURCE_AREA / 1e6} megapixels`,
    );
  }
  if (frames > 1 && frames * areaOf(layout.size) > MAX_ANIMATION_AREA) {
    throw tooLarge(
      `${frames} frames of ${width}x${height} are over the limit of ${MAX_ANIMATION_AREA / 1e6} megapixels`,
    );
  }
  return { source, edits, layout };
}

export function planJob(
  engines: Engines,
  source: Source,
  transform: Transform,
  overlays: Source[],
): Job {
  if ([source, ...overlays].reduce((sum, each) => sum + areaOf(each), 0) > MAX_SOURCE_AREA) {
    throw tooLarge(
      `The image and its overlays are over the limit of ${MAX_SOURCE_AREA / 1e6} megapixels`,
    );
  }
  const frames = framesToKeep(source, transform);
  return {
    frames,
    main: planLayer(engines, source, transform, frames),
    overlays: (transform.overlays ?? []).map((overlay, index) => {
      const file = overlays[index];
      if (!file) throw new ImageError("internal", `The file of overlay ${index + 1} is missing`);
      return planLayer(engines, file, overlay, 1);
    }),
  };
}
