import sharp, { type Sharp } from "sharp";
import { openSource, readFrame } from "../src/decode.ts";
import { Engines } from "../src/engine/engines.ts";
import { boundsOf, UPRIGHT } from "../src/geometry/orientation.ts";
import { readSource } from "../src/source.ts";
import { modules } from "./harness.ts";

const engines = new Engines(modules);
/** As much as the metric can take within the module's memory. */
const MAX_AREA = 1_000_000;

/** Uncompressed, in sRGB. */
export const plain = (image: Sharp) => image.removeAlpha().tiff({ compression: "none" }).toBuffer();

/** SSIMULACRA 2, of a file as sharp decodes it. A large picture gets the mean of its bands. */
export async function scoreOf(file: Uint8Array, reference: Uint8Array): Promise<number> {
  const [original, copy] = [readSource(reference), readSource(await plain(sharp(file)))];
  const bands = Math.ceil((original.width * original.height) / MAX_AREA);
  const height = Math.floor(original.height / bands);
  let sum = 0;
  for (let band = 0; band < bands; band++) {
    const region = { ...boundsOf(original), y: band * height, height };
    const hold = (source: typeof original) => {
      openSource(engines, source);
      const { handle } = readFrame(engines, { region, size: region, orientation: UPRIGHT });
      engines.get("core").call("hold", handle);
      return handle;
    };
    sum += engines.run(() => engines.get("core").call("score", hold(original), hold(copy))) / 100;
  }
  return sum / bands;
}
