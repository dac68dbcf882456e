import { concat } from "../bytes.ts";
import { areaOf } from "../geometry/orientation.ts";
import type { Format } from "./format.ts";
import { bodyOf, Items } from "./heif/items.ts";
import { stillPictures } from "./heif/pictures.ts";
import { readHeif } from "./heif/read.ts";
import { writeAvif } from "./heif/write.ts";

export const avif: Format = {
  name: "AVIF",
  mediaType: "image/avif",
  signature: /^.{4}ftyp(.{4})*avi[fs]/s,
  readHeader: readHeif,

  /** Only for files of our own writing. */
  withMetadata(file, metadata) {
    const { colour, alpha, ...size } = stillPictures(new Items(file));
    const pictures = (alpha ? [colour, alpha] : [colour]).map(({ properties, samples }) => ({
      configuration: bodyOf(properties, "av1C"),
      data: concat(samples.flatMap(({ data }) => data)),
    }));
    return writeAvif(size, pictures, metadata);
  },

  writers: {
    avif: {
      // What libavif, and so most browsers, will open.
      maxSide: 32_768,
      carriesP3: true,
      memory: ({ translucent }, size) => ({
        avifEncoder: Math.max(2 ** 24, 14 * 2 ** 20 + (translucent ? 48 : 30) * areaOf(size)),
        buffers: 0.15 * areaOf(size),
      }),
      still: (engines, picture, { quality }) => engines.encode("avifEncoder", picture, quality),
    },
  },
};
