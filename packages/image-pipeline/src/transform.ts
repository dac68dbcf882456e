import { MEDIA_TYPES, type Transform, type TransformedImage } from "@selvedge/image-url";
import { fitsInMemory, jobNeeds, reserveForJob } from "./budget.ts";
import { classicEncoding, requestedEncoding } from "./choose-format.ts";
import { type Encoding, encodeAnimatedWebp, encodeGif, encodeStill } from "./encode.ts";
import type { Engines } from "./engine/engines.ts";
import { areaOf, turnSize } from "./geometry/orientation.ts";
import { MAX_ANIMATION_AREA, MAX_FRAMES, MAX_SOURCE_AREA } from "./limits.ts";
import { selectMetadata } from "./metadata/policy.ts";
import { framesToKeep, type Job, planJob } from "./plan.ts";
import { passOn, recodeJpeg } from "./recode.ts";
import { startRendering } from "./render.ts";
import { toResult } from "./result.ts";
import { type Source, tooLarge } from "./source.ts";

export const isTooLongToTransform = (source: Source, frames: number) =>
  frames > MAX_FRAMES || (frames > 1 && frames * areaOf(source) > MAX_ANIMATION_AREA);

function passOnAnimation(
  source: Source,
  frames: number,
  { metadata }: Transform,
): TransformedImage {
  if (frames * areaOf(source) > MAX_SOURCE_AREA) {
    const described = `${frames} frames of ${source.width}x${source.height}`;
    throw tooLarge(`${described} are over the limit of ${MAX_SOURCE_AREA / 1e6} megapixels`);
  }
  const warnings = ["The animation is too large to transform, and is served as it is"];
  return { ...passOn(source, metadata), warnings };
}

/** Whether the source, as it is, would be a fair answer: only its encoding was to change. */
function needsNoNewPixels({ main: { source, edits, layout } }: Job): boolean {
  const { formats = [], quality, metadata, width, height, fit, ...changes } = edits;
  const classic = source.format === "jpeg" || source.format === "png";
  const allowed: string[] = ["avif", "webp", source.format];
  const acceptable = classic
    ? formats.every((format) => allowed.includes(format))
    : source.format === "webp" && formats.includes("webp");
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
    format: MEDIA_TYPES[source.format],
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

function produce(engines: Engines, job: Job, requested?: Encoding): [Uint8Array, Encoding] {
  const expected = requested ?? classicEncoding(job, true);
  reserveForJob(engines, job, expected);
  const nextFrame = startRendering(engines, job);
  const { animation } = job.main.source;
  if (animation && job.frames > 1) {
    const file =
      expected.format === "webp"
        ? encodeAnimatedWebp(engines, nextFrame, animation, expected.quality)
        : encodeGif(engines, nextFrame, animation);
    return [file, expected];
  }
  const picture = nextFrame();
  const encoding =
    requested ?? classicEncoding(job, engines.get("core").call("is_opaque", picture.handle) === 1);
  return [encodeStill(engines, picture, encoding), encoding];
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
  if (isTooLongToTransform(source, frames)) return passOnAnimation(source, frames, transform);

  const job = planJob(engines, source, transform, overlays);
  const warnings: string[] = [];
  if (source.animation && !transform.still && frames === 1) {
    warnings.push("That format cannot be animated: the first frame was used");
  }
  if (source.hasUnreadFrames && !transform.still) {
    warnings.push("Only the first frame of an animated AVIF is read");
  }
  const requested = requestedEncoding(job, warnings);
  if (
    !fitsInMemory(jobNeeds(job, requested ?? classicEncoding(job, true))) &&
    needsNoNewPixels(job)
  ) {
    const { metadata } = transform;
    const result =
      source.format === "jpeg" ? recodeJpeg(engines, source, metadata) : passOn(source, metadata);
    return {
      ...result,
      warnings: ["The image is too large to encode again: its pixels are unchanged"],
    };
  }
  const [file, { format }] = produce(engines, job, requested);
  return toResult(
    file,
    format,
    job.main.layout.size,
    selectMetadata(source, transform.metadata),
    warnings,
  );
}
