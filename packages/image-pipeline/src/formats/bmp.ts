import { corrupt, Reader, unsupported } from "../bytes.ts";
import type { Format } from "./format.ts";

/** Where the second header begins. Its length tells its version. */
const INFO = 14;
const [CORE, OS2_SHORT, WINDOWS, WITH_ALPHA, OS2, WITH_PROFILE] = [12, 16, 40, 56, 64, 124];
const [PLAIN, RUNS_OF_8, RUNS_OF_4, MASKS, ALPHA_MASKS] = [0, 1, 2, 3, 6];
const DEPTHS = new Map([
  [PLAIN, [1, 2, 4, 8, 16, 24, 32]],
  [RUNS_OF_8, [8]],
  [RUNS_OF_4, [4]],
  [MASKS, [16, 32]],
  [ALPHA_MASKS, [16, 32]],
]);
const PLAIN_MASKS = new Map([
  [16, [0x7c00, 0x3e0, 0x1f]],
  [32, [0xff0000, 0xff00, 0xff]],
]);
const EMBEDDED_PROFILE = 0x4d424544;

/** Many writers declare an alpha channel and leave it at zero. Browsers then ignore it. */
function usesAlpha(pixels: Uint8Array, bits: number, mask: number): boolean {
  return mask !== 0 && pixels.some((byte, at) => byte & (mask >>> (8 * (at % (bits / 8)))));
}

export const bmp: Format = {
  name: "BMP",
  mediaType: "image/bmp",
  signature: /^BM.{12}[\f\cP(48@l|]\0\0\0/s,

  readHeader(file) {
    const field = (offset: number, size = 4) => new Reader(file, "little").skip(offset).uint(size);
    const [start, version] = [field(10), field(INFO)];
    const [width, signedHeight, bits] =
      version === CORE
        ? [field(18, 2), field(20, 2), field(24, 2)]
        : [field(18), field(22) | 0, field(28, 2)];
    const height = Math.abs(signedHeight);
    const compression = version > OS2_SHORT ? field(30) : PLAIN;
    if (!DEPTHS.get(compression)?.includes(bits)) {
      throw unsupported(`a BMP of ${bits} bits with compression ${compression}`);
    }
    const hasRuns = compression === RUNS_OF_8 || compression === RUNS_OF_4;
    const length = hasRuns ? 0 : 4 * Math.ceil((width * bits) / 32) * height;
    // The last row need not be padded.
    if (start + length - 3 > file.length) throw corrupt("the file is cut off");

    const maskAt = (index: number) => field(INFO + WINDOWS + 4 * index);
    const masks = compression >= MASKS ? [0, 1, 2].map(maskAt) : PLAIN_MASKS.get(bits);
    const hasAlphaMask = compression === ALPHA_MASKS || (version >= WITH_ALPHA && version !== OS2);
    const alphaMask = masks && hasAlphaMask ? maskAt(3) : 0;
    const alpha = usesAlpha(file.subarray(start, start + length), bits, alphaMask);
    const entrySize = version === CORE ? 3 : 4;
    const palette = [INFO + version, Math.min(Math.max(start - INFO - version, 0), 1024)];
    const hasProfile = version === WITH_PROFILE && field(70) === EMBEDDED_PROFILE;
    return {
      width,
      height,
      alpha,
      profile: hasProfile ? file.subarray(INFO + field(126)).subarray(0, field(130)) : undefined,
      decoder: {
        open: "open_bmp",
        layout: [
          ...[width, height, Number(signedHeight < 0), bits, Number(hasRuns), start, entrySize],
          ...(masks ?? [0, 0, 0]),
          alpha ? alphaMask : 0,
          ...palette,
        ],
        memory: width * (hasRuns ? 4 * height : 8),
      },
    };
  },
};
