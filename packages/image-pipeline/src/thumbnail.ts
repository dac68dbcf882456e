import { reserveForDecoding } from "./budget.ts";
import { readPreview } from "./decode.ts";
import type { Engines } from "./engine/engines.ts";
import { planJob } from "./plan.ts";
import type { Source } from "./source.ts";

export const THUMBNAIL_SIDE = 64;

/** Stored perceptual hashes were made from these pixels: a change here must leave them alike. */
export function greyThumbnail(engines: Engines, source: Source): Uint8Array {
  reserveForDecoding(engines, source);
  const stretched = {
    width: THUMBNAIL_SIDE,
    height: THUMBNAIL_SIDE,
    fit: "squeeze",
    still: true,
  } as const;
  const pixels = readPreview(
    engines,
    source,
    planJob(engines, source, stretched, []).main.layout.view,
  );
  return Uint8Array.from({ length: THUMBNAIL_SIDE ** 2 }, (_, index) => {
    const [red = 0, green = 0, blue = 0] = pixels.subarray(4 * index, 4 * index + 3);
    return Math.round(0.299 * red + 0.587 * green + 0.114 * blue);
  });
}
