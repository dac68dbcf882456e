import { areaOf } from "../geometry/orientation.ts";
import { densityAt, type Format } from "./format.ts";
import { bodyOf, Items } from "./heif/items.ts";
import { stillPictures } from "./heif/pictures.ts";
import { readHeif } from "./heif/read.ts";
import { writeAvif } from "./heif/write.ts";

const CONFIGURATION_LENGTH = 4;
/** 64 rows of four planes, as they are and as they will be decoded. */
const MEMORY_PER_COLUMN = 1100;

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
      data: samples[0]?.data[0] ?? new Uint8Array(),
    }));
    return writeAvif(size, pictures, metadata);
  },

  writers: {
    avif: {
      // What libavif, and so most browsers, will open.
      maxSide: 32_768,
      carriesP3: true,
      loss: { guess: 80, exponent: 0.55 },
      memory({ quality, translucent }, size) {
        const buffers = (translucent ? 1.2 : 0.8) * densityAt(quality) * areaOf(size);
        return { core: MEMORY_PER_COLUMN * size.width + 2 * buffers, buffers };
      },
      still(engines, picture, { quality, fullChroma }) {
        const core = engines.get("core");
        const { colour, alpha } = core.streamsFrom(() =>
          core.call("encode_av1", picture.handle, quality, Number(fullChroma)),
        );
        const pictures = (alpha ? [colour, alpha] : [colour]).map((stream) => ({
          configuration: stream.subarray(0, CONFIGURATION_LENGTH),
          data: stream.subarray(CONFIGURATION_LENGTH),
        }));
        return writeAvif(picture, pictures, {});
      },
    },
  },
};
