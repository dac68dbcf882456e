/** The order of the steps between decoding and encoding. */

import { COMPOSITES, type Colour, type Overlay, type Size } from "@selvedge/image-url";
import { toDisplayP3 } from "./colour/profile.ts";
import { decodingScale, openSource, readFrame } from "./decode.ts";
import { type Core, colourWord, type Picture, WHITE } from "./engine/core.ts";
import type { Engines } from "./engine/engines.ts";
import type { Job, Layer } from "./plan.ts";

const REPEAT_BITS = { x: 1, y: 2, both: 3 };
/** Two standard deviations make a blur's radius. */
const SIGMA_PER_RADIUS = 0.5;

function extend(
  core: Core,
  picture: Picture,
  size: Size,
  left: number,
  top: number,
  colour: Colour,
): Picture {
  const [right, bottom] = [size.width - picture.width - left, size.height - picture.height - top];
  if (left + top + right + bottom > 0)
    core.call("extend", picture.handle, top, right, bottom, left, colourWord(colour));
  return { handle: picture.handle, width: size.width, height: size.height };
}

/** The offset of something that is `spare` smaller than its surroundings: from a side, or centred. */
const offset = (spare: number, near?: number, far?: number) =>
  near ?? (far === undefined ? Math.floor(spare / 2) : spare - far);

function draw(core: Core, base: Picture, picture: Picture, overlay: Overlay): void {
  core.call(
    "draw",
    base.handle,
    picture.handle,
    offset(base.width - picture.width, overlay.left, overlay.right),
    offset(base.height - picture.height, overlay.top, overlay.bottom),
    overlay.repeat ? REPEAT_BITS[overlay.repeat] : 0,
    COMPOSITES.indexOf(overlay.composite ?? "over"),
    overlay.opacity ?? 1,
  );
}

function finish(
  core: Core,
  frame: Picture,
  { edits, layout }: Layer,
  p3: boolean,
  drawOverlays?: (base: Picture) => void,
): Picture {
  const { blur, sharpen, brightness = 1, contrast = 1, gamma = 1, saturation = 1, border } = edits;
  const inGamut = (colour: Colour) => (p3 ? toDisplayP3(colour) : colour);
  const background = edits.background && inGamut(edits.background);
  if (blur) core.call("blur", frame.handle, blur * SIGMA_PER_RADIUS);
  if (sharpen)
    core.call("sharpen", frame.handle, sharpen.sigma ?? 0, sharpen.amount, sharpen.threshold);
  const tone = [brightness, contrast, gamma, saturation] as const;
  if (tone.some((factor) => factor !== 1)) core.call("adjust_tone", frame.handle, ...tone);
  if (background) core.call("underlay", frame.handle, colourWord(background));
  const { canvas } = layout;
  const [left, top] = [offset(canvas.width - frame.width), offset(canvas.height - frame.height)];
  const padded = extend(core, frame, canvas, left, top, background ?? WHITE);
  drawOverlays?.(padded);
  return border
    ? extend(core, padded, layout.size, border.left, border.top, inGamut(border.colour))
    : padded;
}

/**
 * Gives a function that makes the next finished frame, to be called `frames` times at most.
 * Each must be held or used up before the next.
 */
export function startRendering(
  engines: Engines,
  { main, overlays, frames }: Job,
  p3: boolean,
): () => Picture {
  const core = engines.get("core");
  const open = ({ source, layout }: Layer) =>
    openSource(engines, source, decodingScale(source, layout.view), p3 ? "p3" : "srgb");
  const drawn = overlays.map((layer) => {
    open(layer);
    const picture = finish(core, readFrame(engines, layer.layout.view), layer, p3);
    core.call("hold", picture.handle);
    return { picture, overlay: layer.edits };
  });
  open(main);
  let left = frames;
  return () => {
    const frame = readFrame(engines, main.layout.view);
    // The encoder can then have the memory of the decoder.
    if (--left === 0) core.call("close_source");
    return finish(core, frame, main, p3, (base) => {
      for (const { picture, overlay } of drawn) draw(core, base, picture, overlay);
    });
  };
}
