import { Unzlib, zlibSync } from "fflate";
import { after, bigEndian, concat, corrupt, latin1, Reader, startsWith } from "../bytes.ts";
import { HDR_TRANSFERS, profileOfCodes, SRGB, writeProfile } from "../colour/profile.ts";
import { areaOf } from "../geometry/orientation.ts";
import { MAX_METADATA_BYTES } from "../limits.ts";
import { type Animation, addPart, type Format } from "./format.ts";

const SIGNATURE_LENGTH = 8;
const XMP_KEYWORD = "XML:com.adobe.xmp\0";
/** Compressed bytes that are inflated at a time. Deflate expands a thousandfold at most. */
const INFLATE_STEP = 1024;
const METADATA_CHUNKS = ["eXIf", "iTXt", "tEXt", "zTXt"];
const COLOUR_CHUNKS = ["iCCP", "gAMA", "cHRM", "cICP", "sRGB"];

interface Chunk {
  type: string;
  body: Uint8Array;
  /** With its length, type and checksum. */
  whole: Uint8Array;
}

const CRC_TABLE = Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  return crc;
});

function makeChunk(type: string, body: Uint8Array): Chunk {
  const checked = concat([latin1(type), body]);
  const crc = ~checked.reduce(
    (sum, byte) => (sum >>> 8) ^ (CRC_TABLE[(sum ^ byte) & 255] ?? 0),
    -1,
  );
  return {
    type,
    body,
    whole: concat([bigEndian(body.length, 4), checked, bigEndian(crc >>> 0, 4)]),
  };
}

function split(file: Uint8Array): Chunk[] {
  const reader = new Reader(file, "big", SIGNATURE_LENGTH);
  const chunks: Chunk[] = [];
  do {
    const start = reader.offset;
    const length = reader.uint(4);
    const [type, body] = [reader.tag(), reader.take(length)];
    addPart(chunks, { type, body, whole: file.subarray(start, reader.skip(4).offset) });
  } while (reader.remaining > 0 && chunks.at(-1)?.type !== "IEND");
  return chunks;
}

/** Rebuilds `file` from `chunks`, with `added` just after the header. */
function join(file: Uint8Array, chunks: Chunk[], added: Chunk[]): Uint8Array {
  const pieces = chunks.toSpliced(1, 0, ...added).map(({ whole }) => whole);
  return concat([file.subarray(0, SIGNATURE_LENGTH), ...pieces]);
}

function readFields(chunks: Chunk[]) {
  if (chunks[0]?.type !== "IHDR") throw corrupt("there is no header chunk");
  const fields = new Reader(chunks[0].body, "big");
  const [width, height, depth, colourType] = [
    fields.uint(4),
    fields.uint(4),
    fields.uint(1),
    fields.uint(1),
  ];
  return {
    width,
    height,
    depth,
    grey: (colourType & 2) === 0,
    alpha: (colourType & 4) !== 0 || chunks.some(({ type }) => type === "tRNS"),
    interlaced: fields.skip(2).uint(1) === 1,
  };
}

function readAnimation(chunks: Chunk[]): Animation | undefined {
  const control = chunks.find(({ type }) => type === "acTL");
  const delays = chunks
    .filter(({ type }) => type === "fcTL")
    .map(({ body }) => {
      const fields = new Reader(body, "big", 20);
      return Math.round((1000 * fields.uint(2)) / (fields.uint(2) || 100));
    });
  return control && { delays, plays: new Reader(control.body, "big", 4).uint(4) };
}

function inflate(data: Uint8Array): Uint8Array | undefined {
  const pieces: Uint8Array[] = [];
  let length = data.length > MAX_METADATA_BYTES ? Infinity : 0;
  const stream = new Unzlib((piece) => {
    pieces.push(piece);
    length += piece.length;
  });
  try {
    for (let at = 0; at < data.length && length <= MAX_METADATA_BYTES; at += INFLATE_STEP) {
      stream.push(data.subarray(at, at + INFLATE_STEP), at + INFLATE_STEP >= data.length);
    }
  } catch {
    // Damaged metadata is no reason to refuse the picture.
    return undefined;
  }
  return length <= MAX_METADATA_BYTES ? concat(pieces) : undefined;
}

/** The first of `cICP`, `iCCP`, `sRGB`, and `gAMA` with `cHRM` that a file has is what counts. */
function readColours(chunks: Chunk[], grey: boolean): { profile?: Uint8Array; transfer?: number } {
  const find = (wanted: string) => chunks.find(({ type }) => type === wanted)?.body;
  const [primaries = 0, transfer, , fullRange] = find("cICP") ?? [];
  if (transfer && fullRange)
    return { profile: profileOfCodes(primaries, transfer, grey), transfer };
  const embedded = find("iCCP");
  if (embedded) return { profile: inflate(embedded.subarray(embedded.indexOf(0) + 2)) };
  const numbers = (type: string, length: number) => {
    const fields = new Reader(find(type) ?? new Uint8Array(), "big");
    const values =
      fields.remaining === 4 * length ? Array.from({ length }, () => fields.uint(4) / 1e5) : [0];
    return values.includes(0) ? undefined : values;
  };
  const [[gamma] = [], chromaticities = SRGB] = [numbers("gAMA", 1), numbers("cHRM", 8)];
  if (!gamma || find("sRGB")) return {};
  // Editors write a gamma of 2.2 and sRGB's primaries to mean sRGB.
  const isSrgb =
    Math.abs(2.2 * gamma - 1) < 0.05 &&
    chromaticities.every((value, at) => Math.abs(value - (SRGB[at] ?? 0)) < 0.001);
  return isSrgb
    ? {}
    : {
        profile: writeProfile({
          chromaticities: grey ? undefined : chromaticities,
          exponent: 1 / gamma,
        }),
      };
}

function readXmp(chunks: Chunk[]): Uint8Array | undefined {
  const { type, body } =
    chunks.find(
      (chunk) => METADATA_CHUNKS.includes(chunk.type) && startsWith(chunk.body, XMP_KEYWORD),
    ) ?? {};
  const rest = body?.subarray(XMP_KEYWORD.length);
  if (!rest || type === "tEXt") return rest;
  if (type === "zTXt") return inflate(rest.subarray(1));
  // Whether and how it is compressed, then a language and a translated keyword, both empty.
  return rest[0] === 0 ? rest.subarray(4) : inflate(rest.subarray(4));
}

export const png: Format = {
  name: "PNG",
  mediaType: "image/png",
  signature: /^\x89PNG\r\n/,

  readHeader(file) {
    const chunks = split(file);
    const { width, height, grey, alpha, interlaced } = readFields(chunks);
    const { profile, transfer = 0 } = readColours(chunks, grey);
    const light = chunks.find(({ type, body }) => type === "cLLI" && body.length === 8);
    const peakNits = light ? Math.round(new Reader(light.body, "big").uint(4) / 1e4) : 0;
    const animation = readAnimation(chunks);
    const exif = chunks.find(({ type }) => type === "eXIf")?.body;
    // An animation has a frame, a canvas and what the frame hides. A plain file is streamed.
    const wholeCopies = animation ? 3 : Number(interlaced);
    return {
      width,
      height,
      alpha: alpha || animation !== undefined,
      animation,
      exif: exif && (after(exif, "Exif\0\0") ?? exif),
      xmp: readXmp(chunks),
      profile,
      isHdr: HDR_TRANSFERS.includes(transfer),
      decoder: {
        open: "open_png",
        layout: [transfer, peakNits],
        memory: width * (4 * height * wholeCopies + 128),
      },
    };
  },

  withMetadata(file, { exif, xmp, profile }) {
    const chunks = split(file);
    const added = [
      profile && !readFields(chunks).grey
        ? makeChunk("iCCP", concat([latin1("ICC\0\0"), zlibSync(profile)]))
        : undefined,
      exif && makeChunk("eXIf", exif),
      xmp && makeChunk("iTXt", concat([latin1(XMP_KEYWORD), [0, 0, 0, 0], xmp])),
    ];
    const kept = chunks.filter(({ type }) => !METADATA_CHUNKS.includes(type));
    return join(
      file,
      kept,
      added.filter((chunk) => chunk !== undefined),
    );
  },

  writers: {
    png: {
      // What libpng, and so most viewers, will open.
      maxSide: 1_000_000,
      carriesP3: true,
      memory: ({ held }, size) => ({
        core: (held ? areaOf(size) : 0) + 32 * size.width,
        buffers: 1.5 * areaOf(size),
      }),
      still(engines, { handle }, { palette }) {
        const core = engines.get("core");
        return core.outputOf(() => core.call("encode_png", handle, Number(palette)));
      },
    },
  },
};

const colourChunks = (chunks: Chunk[]) => chunks.filter(({ type }) => COLOUR_CHUNKS.includes(type));

/** What stands in the way of coding a PNG's pixels again without changing how it looks. */
export function pngTraits(file: Uint8Array): { deep: boolean; plainSrgb: boolean } {
  const chunks = split(file);
  const types = colourChunks(chunks).map(({ type }) => type);
  // An sRGB chunk overrides the gamma and chromaticities that are written beside it.
  const plainSrgb = types.length === 0 || (types.includes("sRGB") && !types.includes("cICP"));
  return { deep: readFields(chunks).depth > 8, plainSrgb };
}

/** `file` with the colour space of `original`; nothing if a profile would no longer match. */
export function copyPngColourSpace(original: Uint8Array, file: Uint8Array): Uint8Array | undefined {
  const [from, to] = [split(original), split(file)];
  const added = colourChunks(from);
  const hasProfile = added.some(({ type }) => type === "iCCP");
  return hasProfile && readFields(from).grey !== readFields(to).grey
    ? undefined
    : join(file, to, added);
}
