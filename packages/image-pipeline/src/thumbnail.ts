import { reserveForDecoding } from "./budget.ts";
import { decodingScale, openSource, readFrame, readPreview } from "./decode.ts";
import type { Engines } from "./engine/engines.ts";
import type { View } from "./geometry/layout.ts";
import { turnSize } from "./geometry/orientation.ts";
import { planJob } from "./plan.ts";
import type { Source } from "./source.ts";

const THUMBNAIL_SIDE = 64;
const PREVIEW_SIDE = 256;

/** Stored perceptual hashes were made from these pixels: a change here must leave them alike. */
export function greyThumbnail(engines: Engines, source: Source): Uint8Array {
  reserveForDecoding(engines, source);
  return lumaOf(readPreview(engines, source, stretched(engines, source, THUMBNAIL_SIDE)), 255);
}

export interface Previews {
  /** The picture on white, and also on black if any of it is transparent. */
  previews: Uint8Array[];
  /** The upright picture's width over its height. */
  aspect: number;
}

export function greyPreviews(engines: Engines, source: Source): Previews {
  reserveForDecoding(engines, source);
  const view = stretched(engines, source, PREVIEW_SIDE);
  openSource(engines, source, decodingScale(source, view));
  const { handle } = readFrame(engines, view);
  const core = engines.get("core");
  const pixels = core.outputOf(() => core.call("output_pixels", handle));
  const backgrounds = hasTransparency(pixels) ? [255, 0] : [255];
  const { width, height } = turnSize(source, source.orientation);
  return { previews: backgrounds.map((grey) => lumaOf(pixels, grey)), aspect: width / height };
}

function stretched(engines: Engines, source: Source, side: number): View {
  const transform = { width: side, height: side, fit: "squeeze", still: true } as const;
  return planJob(engines, source, transform, []).main.layout.view;
}

function hasTransparency(rgba: Uint8Array): boolean {
  for (let at = 3; at < rgba.length; at += 4) if (rgba[at] !== 255) return true;
  return false;
}

/** BT.601 luma, over a grey background. */
function lumaOf(rgba: Uint8Array, background: number): Uint8Array {
  const greys = new Uint8Array(rgba.length / 4);
  for (let at = 0; at < rgba.length; at += 4) {
    const luma =
      0.299 * (rgba[at] ?? 0) + 0.587 * (rgba[at + 1] ?? 0) + 0.114 * (rgba[at + 2] ?? 0);
    const opacity = (rgba[at + 3] ?? 0) / 255;
    greys[at / 4] = Math.round(luma * opacity + background * (1 - opacity));
  }
  return greys;
}
