/** The first page of a TIFF or a BigTIFF. */

import { corrupt, rangeIn, unsupported } from "../bytes.ts";
import { areaOf, fromExif } from "../geometry/orientation.ts";
import { essentialExif } from "../metadata/exif.ts";
import { checkChunks, type Format } from "./format.ts";
import { Directory } from "./tiff-directory.ts";

const TAGS = {
  kind: 254,
  width: 256,
  height: 257,
  bits: 258,
  compression: 259,
  photometric: 262,
  fillOrder: 266,
  stripOffsets: 273,
  orientation: 274,
  samples: 277,
  rowsPerStrip: 278,
  stripLengths: 279,
  planar: 284,
  predictor: 317,
  colourMap: 320,
  tileWidth: 322,
  tileHeight: 323,
  tileOffsets: 324,
  tileLengths: 325,
  extraSamples: 338,
  sampleFormat: 339,
  jpegTables: 347,
  xmp: 700,
  profile: 34675,
};
const [WHITE_IS_ZERO, BLACK_IS_ZERO, RGB, PALETTE, CMYK, YCBCR] = [0, 1, 2, 3, 5, 6];
const CHANNELS = new Map([
  [WHITE_IS_ZERO, 1],
  [BLACK_IS_ZERO, 1],
  [PALETTE, 1],
  [RGB, 3],
  [YCBCR, 3],
  [CMYK, 4],
]);
const [NONE, GROUP_4, LZW, JPEG, DEFLATE, PACK_BITS, OLD_DEFLATE] = [1, 4, 5, 7, 8, 32773, 32946];
const PREDICTED = [LZW, DEFLATE, OLD_DEFLATE];
const IS_PREVIEW = 1;
/** A decompressor's tables and window. */
const MEMORY_PER_CHUNK = 2 ** 17;

/** How the samples are stored. Throws for a way that the decoder does not have. */
function readCoding(directory: Directory) {
  const field = (name: keyof typeof TAGS, fallback: number) =>
    directory.number(TAGS[name]) ?? fallback;
  const [bits, samples, compression] = [
    field("bits", 1),
    field("samples", 1),
    field("compression", NONE),
  ];
  const photometric = field("photometric", samples < 3 ? BLACK_IS_ZERO : RGB);
  const predictor = PREDICTED.includes(compression) ? field("predictor", 1) : 1;
  const planes = field("planar", 1) === 2 ? samples : 1;
  const channels = CHANNELS.get(photometric) ?? 0;
  const depths =
    compression === GROUP_4
      ? [1]
      : compression === JPEG
        ? [8]
        : samples > 1 || predictor > 1
          ? [8, 16]
          : [1, 2, 4, 8, 16];
  // An unnamed extra sample is alpha only where it is the fourth: writers often leave that unsaid.
  const extra = field("extraSamples", channels === 3 ? 2 : 0);
  const alpha = samples > channels && extra <= 2 ? extra : 0;
  const refusals = {
    "a camera's raw file": (field("kind", 0) & IS_PREVIEW) !== 0,
    [`a TIFF with compression ${compression}`]: ![
      NONE,
      GROUP_4,
      JPEG,
      PACK_BITS,
      ...PREDICTED,
    ].includes(compression),
    "a TIFF in this colour space":
      channels === 0 ||
      samples < channels ||
      (photometric === YCBCR && (compression !== JPEG || planes > 1)),
    "a CMYK TIFF with transparency": photometric === CMYK && alpha > 0,
    "a TIFF with signed or floating-point samples": field("sampleFormat", 1) !== 1 || predictor > 2,
    [`a TIFF with ${bits} bits for each sample`]:
      !depths.includes(bits) ||
      (photometric === PALETTE && bits > 8) ||
      directory.numbers(TAGS.bits).some((each) => each !== bits),
  };
  for (const [kind, applies] of Object.entries(refusals)) if (applies) throw unsupported(kind);
  return { bits, samples: samples / planes, planes, photometric, alpha, compression, predictor };
}

/** The colour of each value of a lone channel, as words with red in the low byte. */
function readPalette(directory: Directory, photometric: number, bits: number): number[] {
  const count = 2 ** Math.min(bits, 8);
  const map = photometric === PALETTE ? directory.numbers(TAGS.colourMap) : [];
  // Some writers fill the 16-bit map with 8-bit values.
  const shift = map.some((value) => value > 255) ? 8 : 0;
  return Array.from({ length: 256 }, (_, index) => {
    const level = Math.round((255 * Math.min(index, count - 1)) / (count - 1));
    if (photometric !== PALETTE)
      return 0x010101 * (photometric === WHITE_IS_ZERO ? 255 - level : level);
    return [0, 1, 2].reduce(
      (word, channel) => word | (((map[channel * count + index] ?? 0) >> shift) << (8 * channel)),
      0,
    );
  });
}

export const tiff: Format = {
  name: "TIFF",
  mediaType: "image/tiff",
  signature: /^(II[*+]\0|MM\0[*+])/,

  readHeader(file) {
    const directory = new Directory(file);
    const [width, height] = [directory.number(TAGS.width), directory.number(TAGS.height)];
    if (!width || !height) throw corrupt("its first page has no size");
    const { bits, samples, planes, photometric, alpha, compression, predictor } =
      readCoding(directory);
    const chunk = {
      width: directory.number(TAGS.tileWidth) || width,
      height:
        directory.number(TAGS.tileHeight) ||
        Math.min(directory.number(TAGS.rowsPerStrip) || height, height),
    };
    if (compression === GROUP_4 && Math.max(chunk.width, chunk.height) > 0xffff) {
      throw unsupported("a fax of over 65,535 pixels a side");
    }
    const across = Math.ceil(width / chunk.width);
    const count = planes * across * Math.ceil(height / chunk.height);
    const list = (strips: number, tiles: number) =>
      directory.numbers(directory.bytes(tiles) ? tiles : strips);
    const lengths = list(TAGS.stripLengths, TAGS.tileLengths);
    const chunks = list(TAGS.stripOffsets, TAGS.tileOffsets)
      .slice(0, count)
      .map((offset, index) => file.subarray(offset, offset + (lengths[index] ?? file.length)));
    if (chunks.length < count) throw corrupt("a strip or tile is missing");
    checkChunks(chunks, (count * areaOf(chunk) * Math.max(samples / 4, 1)) / planes);

    const fillOrder = directory.number(TAGS.fillOrder) ?? 1;
    const lineLength = Math.ceil((chunk.width * samples * bits) / 8);
    const longest = chunks.reduce((most, { length }) => Math.max(most, length), 0);
    const held =
      (compression === JPEG ? 3 * longest + 512 * chunk.width : fillOrder === 2 ? 2 * longest : 0) +
      (compression === GROUP_4 ? lineLength * chunk.height : 0);
    const inJpeg = directory.bytes(TAGS.jpegTables);
    return {
      width,
      height,
      alpha: alpha > 0,
      orientation: fromExif(directory.number(TAGS.orientation)),
      exif: essentialExif(file),
      xmp: directory.bytes(TAGS.xmp),
      profile: directory.bytes(TAGS.profile),
      decoder: {
        open: "open_tiff",
        layout: [
          ...[width, height, chunk.width, chunk.height, bits, Number(directory.order === "big")],
          ...[samples, planes, photometric, alpha, compression, predictor, fillOrder],
          ...readPalette(directory, photometric, bits),
          ...(inJpeg ? rangeIn(file, inJpeg) : [0, 0]),
          count,
          ...chunks.flatMap((part) => rangeIn(file, part)),
        ],
        memory: 4 * width + lineLength + planes * across * (MEMORY_PER_CHUNK + held) + 16 * count,
      },
    };
  },
};
