import { unzlibSync } from "fflate";
import { after, bigEndian, concat, corrupt, latin1, Reader, startsWith } from "../bytes.ts";
import { type Animation, addPart, type Container } from "./container.ts";

const SIGNATURE_LENGTH = 8;
const XMP_KEYWORD = "XML:com.adobe.xmp\0";
/** Bytes of compressed XMP that are read. Deflate expands a thousandfold at most. */
const MAX_COMPRESSED_XMP = 8_000;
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
  try {
    return data.length <= MAX_COMPRESSED_XMP ? unzlibSync(data) : undefined;
  } catch {
    // Damaged metadata is no reason to refuse the picture.
    return undefined;
  }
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

export const png: Container = {
  readHeader(file) {
    const chunks = split(file);
    const { width, height, alpha, interlaced } = readFields(chunks);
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
      decoderMemory: width * (4 * height * wholeCopies + 128),
    };
  },

  withMetadata(file, { exif, xmp }) {
    const added = [
      exif && makeChunk("eXIf", exif),
      xmp && makeChunk("iTXt", concat([latin1(XMP_KEYWORD), [0, 0, 0, 0], xmp])),
    ];
    const kept = split(file).filter(({ type }) => !METADATA_CHUNKS.includes(type));
    return join(
      file,
      kept,
      added.filter((chunk) => chunk !== undefined),
    );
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
