import { syntheticPicture } from "@selvedge/hash-match/samples";
import { seededRandom } from "@selvedge/testing";
import sharp, { type Sharp } from "sharp";

/** A picture that is the same for the same seed, and unrelated to any other seed's. */
export function picture(seed: number): Sharp {
  const raw = { width: 320, height: 240, channels: 1 } as const;
  return sharp(syntheticPicture(raw.width, raw.height, seededRandom(seed)), { raw });
}

export function blank(): Sharp {
  return sharp({ create: { width: 200, height: 100, channels: 3, background: "#48c" } });
}

/** Shapes of one grey on a transparent background. */
export function logo(seed: number, grey: number): Sharp {
  const raw = { width: 320, height: 240, channels: 2 } as const;
  const shapes = syntheticPicture(raw.width, raw.height, seededRandom(seed));
  return sharp(Uint8Array.from([...shapes].flatMap((it) => [grey, it > 140 ? 255 : 0])), { raw });
}

/** A 24-bit BMP, which sharp does not write. The width must be a multiple of four. */
export async function bmpOf(image: Sharp): Promise<Buffer> {
  const bottomUp = image.flip().toColourspace("srgb").raw();
  const { data, info } = await bottomUp.toBuffer({ resolveWithObject: true });
  const fields = [54 + data.length, 0, 54, 40, info.width, info.height, (24 << 16) | 1];
  const header = Buffer.concat(
    [Buffer.from("BM"), new Uint8Array(Int32Array.from(fields).buffer)],
    54,
  );
  return Buffer.concat([header, data]);
}
