import { defaultOptions as AVIF_DEFAULTS } from "@jsquash/avif/meta.js";
import { defaultOptions as WEBP_DEFAULTS } from "@jsquash/webp/meta.js";
import type { OutputFormat } from "@selvedge/image-url";
import type { Picture } from "./engine/core.ts";
import type { EngineName, Engines } from "./engine/engines.ts";
import type { Animation } from "./formats/container.ts";
import { joinWebpFrames, type WebpFrame } from "./formats/webp.ts";
import { areaOf, boundsOf, type Rect } from "./geometry/orientation.ts";
import { checkResultLength, tooLarge } from "./source.ts";

export interface Encoding {
  format: Exclude<OutputFormat, "json">;
  /** 100 makes WebP lossless. */
  quality: number;
  /** Whether a PNG may lose colours to fit a palette. */
  palette: boolean;
  /** Whether the picture is made whole before it is encoded, rather than row by row. */
  held: boolean;
  /** Whether it may have transparency, which takes WebP and AVIF far more memory. */
  translucent: boolean;
}

/** What sharp calls effort 0. The next slower setting can take twice as long. */
const AVIF_SPEED = 9;
/** Errors in transparency show as a haze around edges, so it is kept nearly exact. */
const AVIF_ALPHA_QUALITY = 90;
/**
 * Method 3 gives the same size and fidelity as libwebp's default, 4, a little sooner. The noise
 * shaping is that of its presets for photographs: bits move from busy areas to smooth ones.
 */
const LOSSY_WEBP = { method: 3, sns_strength: 80 };
/** For lossless WebP, libwebp's `quality` is effort. */
const LOSSLESS_WEBP = { lossless: 1, method: 3, quality: 25 };

/** From this many pixels libwebp keeps no list of coefficients, and fits its codes to a sample. */
export const FRUGAL_WEBP_AREA = 5_000_000;

/** libavif's scale is steeper than JPEG's. This gives about the fidelity of WebP at `quality`. */
export const avifQuality = (quality: number) =>
  Math.round(quality <= 85 ? 17 + 0.62 * quality : 70 + 1.8 * (quality - 85));

/** With valid options, the codecs fail only when they cannot allocate. */
function outOfMemory(engines: Engines, name: EngineName): never {
  engines.drop(name);
  throw tooLarge("Encoding the image needs more memory than there is");
}

function encodeWebp(engines: Engines, picture: Picture, quality: number): Uint8Array {
  const options = {
    ...WEBP_DEFAULTS,
    quality,
    low_memory: Number(areaOf(picture) >= FRUGAL_WEBP_AREA),
    ...(quality === 100 ? LOSSLESS_WEBP : LOSSY_WEBP),
  };
  const file = engines
    .get("webpEncoder")
    .encode(picture, options, (pixels) => engines.get("core").movePixels(picture, pixels));
  return file ?? outOfMemory(engines, "webpEncoder");
}

function encodeAvif(engines: Engines, picture: Picture, quality: number): Uint8Array {
  const options = {
    ...AVIF_DEFAULTS,
    speed: AVIF_SPEED,
    quality: avifQuality(quality),
    qualityAlpha: AVIF_ALPHA_QUALITY,
  };
  const file = engines
    .get("avifEncoder")
    .encode(picture, options, (pixels) => engines.get("core").movePixels(picture, pixels));
  return file ?? outOfMemory(engines, "avifEncoder");
}

/** Releases the picture. */
export function encodeStill(
  engines: Engines,
  picture: Picture,
  { format, quality, palette }: Encoding,
): Uint8Array {
  const core = engines.get("core");
  switch (format) {
    case "avif":
      return encodeAvif(engines, picture, quality);
    case "webp":
      return encodeWebp(engines, picture, quality);
    case "gif":
      return encodeGif(engines, () => picture, { delays: [0], plays: 1 });
    case "png":
      return core.outputOf(() => core.call("encode_png", picture.handle, Number(palette)));
    case "jpeg":
    case "baseline-jpeg":
      return core.outputOf(() =>
        core.call("encode_jpeg", picture.handle, quality, Number(format === "jpeg")),
      );
  }
}

export function encodeGif(
  engines: Engines,
  nextFrame: () => Picture,
  { delays, plays }: Animation,
): Uint8Array {
  const core = engines.get("core");
  return core.outputOf(() => {
    for (const [index, delay] of delays.entries()) {
      const frame = nextFrame();
      if (index === 0) core.call("start_gif", frame.width, frame.height, plays);
      core.call("add_gif_frame", frame.handle, delay);
    }
    core.call("finish_gif");
  });
}

const toEvenCorner = ({ x, y, width, height }: Rect): Rect => ({
  x: x - (x % 2),
  y: y - (y % 2),
  width: width + (x % 2),
  height: height + (y % 2),
});

/** Each frame after the first holds only the rectangle that changed. */
export function encodeAnimatedWebp(
  engines: Engines,
  nextFrame: () => Picture,
  { delays, plays }: Animation,
  quality: number,
): Uint8Array {
  const core = engines.get("core");
  let shown = nextFrame();
  let length = 0;
  const frames = delays.map((delay, index): WebpFrame => {
    let area = boundsOf(shown);
    if (index > 0) {
      const earlier = shown;
      shown = nextFrame();
      area = toEvenCorner(
        core.rectFrom(() => core.call("find_changes", shown.handle, earlier.handle)),
      );
      core.call("release", earlier.handle);
    }
    const handle = core.call("crop", shown.handle, area.x, area.y, area.width, area.height);
    const file = encodeWebp(engines, { ...area, handle }, quality);
    length += file.length;
    checkResultLength(length);
    return { file, area, delay };
  });
  return joinWebpFrames(shown, frames, plays);
}
