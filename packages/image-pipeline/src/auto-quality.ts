/**
 * `quality=auto`. A probe of the picture is encoded at a first guess and scored with SSIMULACRA 2.
 * How far it misses says at which quality the picture itself is then encoded, once.
 */

import { openSource, readFrame } from "./decode.ts";
import { colourWord, type Picture, WHITE } from "./engine/core.ts";
import type { Engines } from "./engine/engines.ts";
import type { Encoding } from "./formats/format.ts";
import { outputFor } from "./formats/index.ts";
import { boundsOf, UPRIGHT } from "./geometry/orientation.ts";
import { readSource } from "./source.ts";

/** Where SSIMULACRA 2 has "high quality" at 70 and "very high" at 80. */
export const TARGET_SCORE = 75;
/** The metric needs this many pixels a side. */
const MIN_SIDE = 8;
const [LOWEST, HIGHEST] = [30, 98];
/** A screenshot or a drawing has flat areas, and in them sharp edges of colour. */
const [MIN_FLAT_SHARE, MIN_EDGE_SHARE, COLOUR_EDGE] = [0.4, 0.001, 48];
/** How much larger than the lossy file a lossless one may be, where only that has full chroma. */
const MAX_LOSSLESS_GROWTH = 2;

function isGraphic(rgba: Uint8Array): boolean {
  const step = (at: number) => (rgba[at] ?? 0) - (rgba[at - 4] ?? 0);
  let [flat, edges] = [0, 0];
  for (let at = 4; at < rgba.length; at += 4) {
    const [red, green, blue] = [step(at), step(at + 1), step(at + 2)];
    if ((red | green | blue) === 0) flat++;
    else if (Math.max(Math.abs(red - green), Math.abs(blue - green)) > COLOUR_EDGE) edges++;
  }
  return flat > (MIN_FLAT_SHARE * rgba.length) / 4 && edges > (MIN_EDGE_SHARE * rgba.length) / 4;
}

/** Uses up the picture unless it is held, and closes its source. The result may be lossless. */
export function tuneEncoding(engines: Engines, picture: Picture, encoding: Encoding): Encoding {
  const { writer } = outputFor(encoding.format);
  const core = engines.get("core");
  let handle = 0;
  const bounds = core.rectFrom(() => {
    handle = core.call("probe", picture.handle);
  });
  if (!writer.loss || Math.min(bounds.width, bounds.height) < MIN_SIDE) return encoding;
  core.call("underlay", handle, colourWord(WHITE));
  const copy = () => ({
    ...bounds,
    handle: core.call("crop", handle, 0, 0, bounds.width, bounds.height),
  });
  const fullChroma = isGraphic(core.outputOf(() => core.call("output_pixels", copy().handle)));

  const { guess, exponent, needsLosslessForChroma } = writer.loss;
  const file = writer.still(engines, copy(), { ...encoding, quality: guess, fullChroma });
  openSource(engines, readSource(file));
  const decoded = readFrame(engines, {
    region: boundsOf(bounds),
    size: bounds,
    orientation: UPRIGHT,
  });
  const score = core.call("score", handle, decoded.handle) / 100;
  core.call("release", decoded.handle);
  const quality = 100 - (100 - guess) * ((100 - TARGET_SCORE) / (100 - score)) ** (1 / exponent);

  const lossless = { ...encoding, quality: 100 };
  const isExact =
    fullChroma &&
    needsLosslessForChroma &&
    (quality > HIGHEST ||
      writer.still(engines, copy(), lossless).length < MAX_LOSSLESS_GROWTH * file.length);
  core.call("release", handle);
  return isExact
    ? lossless
    : { ...encoding, fullChroma, quality: Math.min(Math.max(quality, LOWEST), HIGHEST) };
}
