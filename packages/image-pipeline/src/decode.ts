import type { ColourTrim, FocalPoint, Size } from "@selvedge/image-url";
import { corrupt } from "./bytes.ts";
import { colourWord, type Picture, WHITE } from "./engine/core.ts";
import type { Engines } from "./engine/engines.ts";
import { fit } from "./geometry/fit.ts";
import type { View } from "./geometry/layout.ts";
import { type Rect, turnSize } from "./geometry/orientation.ts";
import { PREVIEW_SIDE, salientPoint } from "./geometry/saliency.ts";
import type { Source } from "./source.ts";

/**
 * A JPEG shrunk block by block aliases near its new resolution. At least this much shrinking is
 * left to the Lanczos filter, which removes those frequencies.
 */
const MIN_FILTERED_SHRINK = 1.75;

export const FULL_SIZE = 8;

/** The size at which to decode `source` for `view`, in eighths. Only JPEG can shrink on load. */
export function decodingScale(source: Source, { region, size, orientation }: View): number {
  if (source.format !== "jpeg") return FULL_SIZE;
  const target = turnSize(size, orientation);
  const scale = Math.max(target.width / region.width, target.height / region.height);
  return Math.min(Math.ceil(FULL_SIZE * scale * MIN_FILTERED_SHRINK), FULL_SIZE);
}

function openAvif(engines: Engines, source: Source): void {
  const decoded = engines.get("avifDecoder").decode(source.file as Uint8Array<ArrayBuffer>, 8) as
    | (Size & { data: Uint8ClampedArray })
    | null;
  if (decoded?.width !== source.width || decoded.height !== source.height) {
    engines.drop("avifDecoder");
    throw corrupt("the AV1 data is damaged, or not of the size that the header states");
  }
  const core = engines.get("core");
  core.setInput(new Uint8Array(decoded.data.buffer), source.profile ?? new Uint8Array());
  core.call("open_pixels", source.width, source.height);
}

/** Starts to read `source` from its first frame. One source is open at a time. */
export function openSource(engines: Engines, source: Source, eighths = FULL_SIZE): void {
  const core = engines.get("core");
  core.call("close_source");
  if (source.format === "avif") {
    openAvif(engines, source);
    return;
  }
  core.setInput(source.file);
  if (source.format === "jpeg") core.call("open_jpeg", eighths);
  else core.call(`open_${source.format}`);
}

/** The next frame of the open source, in sRGB. */
export function readFrame(engines: Engines, { region, size, orientation }: View): Picture {
  const { width, height } = turnSize(size, orientation);
  const handle = engines
    .get("core")
    .call(
      "read_frame",
      region.x,
      region.y,
      region.width,
      region.height,
      width,
      height,
      orientation,
    );
  return { handle, width: size.width, height: size.height };
}

/** The first frame on white, as RGBA. */
export function readPreview(engines: Engines, source: Source, view: View): Uint8Array {
  const core = engines.get("core");
  openSource(engines, source, decodingScale(source, view));
  const preview = readFrame(engines, view);
  core.call("underlay", preview.handle, colourWord(WHITE));
  const pixels = core.pixels(preview).slice();
  core.call("release", preview.handle);
  return pixels;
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
  const boxes = Array.from({ length: frames }, () => {
    core.call("find_content", Number(trim.colour !== undefined), colour, trim.tolerance);
    return core.outputRect();
  });
  const [x, y] = [Math.min(...boxes.map((box) => box.x)), Math.min(...boxes.map((box) => box.y))];
  const right = Math.max(...boxes.map((box) => box.x + box.width));
  const bottom = Math.max(...boxes.map((box) => box.y + box.height));
  return { x, y, width: right - x, height: bottom - y };
}
