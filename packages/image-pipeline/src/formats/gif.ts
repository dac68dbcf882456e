import { after, concat, corrupt, latin1, Reader, startsWith } from "../bytes.ts";
import { areaOf } from "../geometry/orientation.ts";
import { addPart, type Format, type Writer } from "./format.ts";

const EXTENSION = 0x21;
const FRAME = 0x2c;
const TRAILER = 0x3b;
const FRAME_CONTROL = "\x21\xf9\x04";
const LOOP = "\x21\xff\x0bNETSCAPE2.0\x03\x01";
const XMP = "\x21\xff\x0bXMP DataXMP";
const PROFILE = "\x21\xff\x0bICCRGBG1012";
/** XMP is not cut into sub-blocks. Wherever a reader lands in this ramp, it leads to the end. */
const XMP_RAMP = [1, ...Array.from({ length: 256 }, (_, index) => 255 - index), 0];

const paletteLength = (flags: number) => (flags & 0x80 ? 3 << ((flags & 7) + 1) : 0);

/** The header with its palette, then each frame and extension whole. */
function split(file: Uint8Array): { head: Uint8Array; blocks: Uint8Array[] } {
  const reader = new Reader(file, "little").skip(10);
  const head = file.subarray(0, reader.skip(paletteLength(reader.uint(1)) + 2).offset);
  const blocks: Uint8Array[] = [];
  while (reader.remaining > 0) {
    const start = reader.offset;
    const kind = reader.uint(1);
    // Browsers take anything else for the trailer.
    if (kind !== FRAME && kind !== EXTENSION) break;
    if (kind === FRAME) reader.skip(paletteLength(reader.skip(8).uint(1)));
    reader.skip(1);
    for (let length = reader.uint(1); length > 0; length = reader.uint(1)) reader.skip(length);
    addPart(blocks, file.subarray(start, reader.offset));
  }
  return { head, blocks };
}

const wordAt = (bytes: Uint8Array, offset: number) => new Reader(bytes, "little", offset).uint(2);

function joinSubBlocks(data: Uint8Array): Uint8Array {
  const [reader, pieces]: [Reader, Uint8Array[]] = [new Reader(data, "little"), []];
  for (let length = reader.uint(1); length > 0; length = reader.uint(1))
    addPart(pieces, reader.take(length));
  return concat(pieces);
}

const writeFrames: NonNullable<Writer["animation"]> = (engines, nextFrame, { delays, plays }) => {
  const core = engines.get("core");
  return core.outputOf(() => {
    for (const [index, delay] of delays.entries()) {
      const frame = nextFrame();
      if (index === 0) core.call("start_gif", frame.width, frame.height, plays);
      core.call("add_gif_frame", frame.handle, delay);
    }
    core.call("finish_gif");
  });
};

export const gif: Format = {
  name: "GIF",
  mediaType: "image/gif",
  signature: /^GIF8[79]a/,

  readHeader(file) {
    const { head, blocks } = split(file);
    const [width, height] = [wordAt(head, 6), wordAt(head, 8)];
    const delays: number[] = [];
    let [delay, plays, largestFrame] = [0, 1, 0];
    let xmp: Uint8Array | undefined;
    for (const block of blocks) {
      if (block[0] === FRAME) {
        largestFrame = Math.max(largestFrame, wordAt(block, 5) * wordAt(block, 7));
        delays.push(delay);
        delay = 0;
      } else if (startsWith(block, FRAME_CONTROL)) {
        delay = 10 * wordAt(block, 4);
      } else if (startsWith(block, LOOP)) {
        // The file counts repeats, which come after the first run.
        const repeats = wordAt(block, LOOP.length);
        plays = repeats && repeats + 1;
      }
      xmp ??= after(block, XMP)?.subarray(0, -XMP_RAMP.length);
    }
    if (delays.length === 0) throw corrupt("there is no frame");
    // A frame may be larger than the canvas, and is decoded whole all the same.
    if (largestFrame > Math.max(4 * width * height, 2 ** 16))
      throw corrupt("a frame is far larger than the picture");
    // The canvas and a frame's indices. In an animation, also the last frame's and what it hides.
    const memory = 4 * width * height + (delays.length > 1 ? 6 : 1) * largestFrame;
    const [profile] = blocks.flatMap((block) => after(block, PROFILE) ?? []);
    return {
      width,
      height,
      alpha: true,
      xmp,
      profile: profile && joinSubBlocks(profile),
      animation: { delays, plays },
      decoder: { open: "open_gif", memory },
    };
  },

  withMetadata(file, { xmp }) {
    const { head, blocks } = split(file);
    const added = xmp && !xmp.includes(0) ? [latin1(XMP), xmp, XMP_RAMP] : [];
    return concat([
      head,
      ...blocks.filter((block) => !startsWith(block, XMP)),
      ...added,
      [TRAILER],
    ]);
  },

  writers: {
    gif: {
      maxSide: 0xffff,
      carriesP3: false,
      memory: (_, size, animated) => ({
        core: (animated ? 14 : 2) * areaOf(size),
        buffers: 0.7 * areaOf(size),
      }),
      still: (engines, picture, encoding) =>
        writeFrames(engines, () => picture, { delays: [0], plays: 1 }, encoding),
      animation: writeFrames,
    },
  },
};
