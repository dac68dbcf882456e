/** Recompresses a picture at its own size: tries each way that the mode allows, keeps the smallest. */

import type { PolishOptions, Transform, TransformedImage } from "@selvedge/image-url";
import type { Engines } from "./engine/engines.ts";
import { gif } from "./formats/gif.ts";
import { jpeg } from "./formats/jpeg.ts";
import { png, pngTraits } from "./formats/png.ts";
import { framesToKeep, isTooLongToTransform, planJob } from "./plan.ts";
import { produceIfItFits } from "./produce.ts";
import { recodeJpeg, recodePng } from "./recode.ts";
import type { Source } from "./source.ts";

/** A lossy result must be this much smaller than the best lossless one to be worth its loss. */
const MIN_LOSSY_SAVING = 0.1;

type Attempt = () => TransformedImage | undefined;

/** Nothing if the picture is too large for that format. */
function convert(engines: Engines, source: Source, format: "webp" | "jpeg", quality?: number) {
  const transform: Transform = { formats: [format], quality };
  if (isTooLongToTransform(source, framesToKeep(source, transform))) return undefined;
  return produceIfItFits(engines, planJob(engines, source, transform, []), format);
}

function attemptsFor(
  engines: Engines,
  source: Source,
  { webp }: PolishOptions,
): Record<PolishOptions["mode"], Attempt[]> {
  // Converting from a profile rounds, and loses the colours that are out of reach.
  const losslessWebp = webp && !source.profile ? [() => convert(engines, source, "webp", 100)] : [];
  const lossyWebp = webp ? [() => convert(engines, source, "webp")] : [];
  switch (source.format) {
    case jpeg:
      return {
        lossless: [() => recodeJpeg(engines, source)],
        lossy: [() => convert(engines, source, "jpeg"), ...lossyWebp],
      };
    case png: {
      const { deep, plainSrgb } = pngTraits(source.file);
      const asPng = source.animation ? [] : [() => recodePng(engines, source)];
      return {
        lossless: deep || source.isHdr ? [] : [...asPng, ...(plainSrgb ? losslessWebp : [])],
        lossy: lossyWebp,
      };
    }
    case gif:
      return { lossless: losslessWebp, lossy: lossyWebp };
    default:
      return { lossless: [], lossy: [] };
  }
}

/** The smallest result under `limit` bytes. A way that this picture is not fit for is passed over. */
function smallest(
  engines: Engines,
  attempts: Attempt[],
  limit: number,
): TransformedImage | undefined {
  let best: TransformedImage | undefined;
  for (const attempt of attempts) {
    const result = engines.attempt(attempt);
    if (result && result.bytes.length < (best?.bytes.length ?? limit)) best = result;
  }
  return best;
}

export function polishImage(
  engines: Engines,
  source: Source,
  options: PolishOptions,
): TransformedImage | undefined {
  const attempts = attemptsFor(engines, source, options);
  const lossless = smallest(engines, attempts.lossless, source.file.length);
  // New pixels would have no HDR.
  if (options.mode === "lossless" || source.isHdr) return lossless;
  const toBeat = (lossless?.bytes ?? source.file).length * (1 - MIN_LOSSY_SAVING);
  return smallest(engines, attempts.lossy, toBeat) ?? lossless;
}
