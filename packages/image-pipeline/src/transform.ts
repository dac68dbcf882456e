import type { OutputFormat, Transform, TransformedImage } from "@selvedge/image-url";
import { tooLarge } from "./bytes.ts";
import { encodingAs } from "./choose-format.ts";
import type { Engines } from "./engine/engines.ts";
import { avif } from "./formats/avif.ts";
import { outputFor } from "./formats/index.ts";
import { jpeg } from "./formats/jpeg.ts";
import { png } from "./formats/png.ts";
import { webp } from "./formats/webp.ts";
import { areaOf, turnSize } from "./geometry/orientation.ts";
import { MAX_SOURCE_AREA } from "./limits.ts";
import { framesToKeep, isTooLongToTransform, type Job, planJob } from "./plan.ts";
import { produce, produceIfItFits } from "./produce.ts";
import { passOn, recodeJpeg } from "./recode.ts";
import type { Source } from "./source.ts";

const warn = (warning: string, result: TransformedImage): TransformedImage => ({
  ...result,
  warnings: [warning, ...result.warnings],
});

function passOnAnimation(
  source: Source,
  frames: number,
  { metadata }: Transform,
): TransformedImage {
  if (frames * areaOf(source) > MAX_SOURCE_AREA) {
    const described = `${frames} frames of ${source.width}x${source.height}`;
    throw tooLarge(`${described} are over the limit of ${MAX_SOURCE_AREA / 1e6} megapixels`);
  }
  return warn(
    "The animation is too large to transform, and is served as it is",
    passOn(source, metadata),
  );
}

/** Whether the source, as it is, would be a fair answer: only its encoding was to change. */
function needsNoNewPixels({ main: { source, edits, layout } }: Job): boolean {
  const { formats = [], quality, metadata, width, height, fit, ...changes } = edits;
  const classic = source.format === jpeg || source.format === png;
  const acceptable = classic
    ? formats.every((format) => ["avif", "webp", source.format.name.toLowerCase()].includes(format))
    : source.format === webp && formats.includes("webp");
  return (
    acceptable &&
    Object.values(changes).every((change) => change === undefined) &&
    [layout.view.region, layout.view.size, layout.size].every(
      (size) => areaOf(size) === areaOf(source),
    )
  );
}

function describe({ main: { source, layout }, frames }: Job): TransformedImage {
  const { width, height } = layout.size;
  const original = {
    file_size: source.file.length,
    ...turnSize(source, source.orientation),
    format: source.format.mediaType,
  };
  const json = JSON.stringify({ width, height, ...(frames > 1 && { frames }), original });
  return {
    bytes: new TextEncoder().encode(json),
    contentType: "application/json",
    width,
    height,
    warnings: [],
  };
}

/** The first of `formats` that suits the job, with a warning for each that does not. */
function produceFirst(
  engines: Engines,
  job: Job,
  [format, ...others]: OutputFormat[],
): TransformedImage {
  if (format === "avif" && job.frames > 1) {
    return warn("Animations are not written as AVIF", produceFirst(engines, job, others));
  }
  if (format === "avif" || format === "webp") {
    const warning = `The image is too large for ${outputFor(format).format.name}`;
    return (
      produceIfItFits(engines, job, format) ?? warn(warning, produceFirst(engines, job, others))
    );
  }
  const requested = format && format !== "json" ? encodingAs(job, format) : undefined;
  if (!needsNoNewPixels(job)) return produce(engines, job, requested);
  // A classic format would only make a WebP larger.
  if (job.main.source.format === webp) return unchanged(engines, job);
  return engines.attempt(() => produce(engines, job, requested)) ?? unchanged(engines, job);
}

function unchanged(engines: Engines, { main: { source, edits } }: Job): TransformedImage {
  const result =
    source.format === jpeg
      ? recodeJpeg(engines, source, edits.metadata)
      : passOn(source, edits.metadata);
  return warn("The image is too large to encode again: its pixels are unchanged", result);
}

export function transformImage(
  engines: Engines,
  source: Source,
  transform: Transform,
  overlays: Source[],
): TransformedImage {
  const frames = framesToKeep(source, transform);
  if (transform.formats?.includes("json")) {
    return describe({
      ...planJob(engines, source, { ...transform, still: true, overlays: [] }, []),
      frames,
    });
  }
  if (isTooLongToTransform(source, frames)) {
    if (source.format !== avif) return passOnAnimation(source, frames, transform);
    // An AVIF is never passed on: its metadata cannot be taken out, and the client may not show it.
    const still = transformImage(engines, source, { ...transform, still: true }, overlays);
    return warn("The animation is too large to transform: the first frame was used", still);
  }
  const result = produceFirst(
    engines,
    planJob(engines, source, transform, overlays),
    transform.formats ?? [],
  );
  return source.animation && !transform.still && frames === 1
    ? warn("That format cannot be animated: the first frame was used", result)
    : result;
}
