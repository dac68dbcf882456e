import jpeg from "jpeg-js";
import type { Cloth, Rgb, Stripe } from "./cloths.ts";

const WIDTH = 1200;
const HEIGHT = 800;
const THREAD_PX = 5;
const JPEG_QUALITY = 85;
const TILT = 0.2;
/** Keeps thread numbers positive however far the tilt and the folds move them. */
const MARGIN_PX = 400;

const photographs = new Map<Cloth, Uint8Array<ArrayBuffer>>();

/** A JPEG of the cloth lying in soft folds, woven thread by thread on first use. */
export function photographOf(cloth: Cloth): Uint8Array<ArrayBuffer> {
  const bytes = photographs.get(cloth) ?? render(cloth);
  photographs.set(cloth, bytes);
  return bytes;
}

function render(cloth: Cloth): Uint8Array<ArrayBuffer> {
  const [warp, weft] = [threadsOf(cloth.warp), threadsOf(cloth.weft)];
  const drape = cloth.name.length;
  const data = new Uint8ClampedArray(WIDTH * HEIGHT * 4);
  for (let y = 0; y < HEIGHT; y++) {
    const sway = Math.sin(y / 310 + drape);
    for (let x = 0; x < WIDTH; x++) {
      // A fold displaces the threads by its height and shades them by its slope.
      const fold = (x + y * 0.55) / 105 + 1.1 * sway + 1.3 * Math.sin(x / 370 + drape);
      const lift = Math.sin(fold);
      const across = (x + y * TILT + 13 * lift + MARGIN_PX) / THREAD_PX;
      const along = (y - x * TILT + 20 * lift + MARGIN_PX) / THREAD_PX;
      const [column, row] = [Math.floor(across), Math.floor(along)];

      const warpOnTop = cloth.weave(column, row);
      const [red, green, blue] = warpOnTop ? warp(column) : weft(row);
      const offCentre = (warpOnTop ? across - column : along - row) - 0.5;
      const slub = warpOnTop ? noise(column, row >> 4) : noise(column >> 4, row);
      const light =
        (1.08 - 1.3 * offCentre ** 2) * (0.88 + 0.24 * slub) * (0.9 + 0.24 * Math.cos(fold));

      const pixel = (y * WIDTH + x) * 4;
      data[pixel] = red * light;
      data[pixel + 1] = green * light;
      data[pixel + 2] = blue * light;
    }
  }
  return new Uint8Array(jpeg.encode({ data, width: WIDTH, height: HEIGHT }, JPEG_QUALITY).data);
}

function threadsOf(stripes: readonly Stripe[]): (thread: number) => Rgb {
  const colors = stripes.flatMap(([color, threads]) => Array<Rgb>(threads).fill(color));
  return (thread) => colors[thread % colors.length] ?? [0, 0, 0];
}

/** A repeatable value from 0 to 1 for each pair of integers. */
function noise(a: number, b: number): number {
  const mixed = Math.imul(a, 0x27d4eb2d) ^ Math.imul(b, 0x165667b1);
  return (Math.imul(mixed ^ (mixed >>> 15), 0x2c1b3c6d) >>> 0) / 2 ** 32;
}
