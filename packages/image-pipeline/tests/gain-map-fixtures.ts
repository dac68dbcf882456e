import { bigEndian, concat, latin1, type Piece } from "../src/bytes.ts";
import { TIFF_HEADER, TYPES, writeDirectory } from "../src/formats/tiff-directory.ts";
import { scene } from "./fixtures.ts";

const segment = (kind: number, prefix: string, ...pieces: Piece[]) => {
  const body = concat([latin1(prefix), ...pieces]);
  return concat([[0xff, kind], bigEndian(body.length + 2, 2), body]);
};
const withSegments = (jpeg: Uint8Array, ...segments: Piece[]) =>
  concat([jpeg.subarray(0, 2), ...segments, jpeg.subarray(2)]);

/** With needless quality, so that Polish has something to save. */
export async function gainMapJpeg(kind: "Ultra HDR" | "Apple"): Promise<Uint8Array> {
  const coding = { quality: 98, optimiseCoding: false };
  if (kind === "Ultra HDR") return scene(480, 320).withGainMap().jpeg(coding).toBuffer();

  const xmp = 'http://ns.adobe.com/xap/1.0/\0<x xmlns:m="http://ns.apple.com/HDRGainMap/1.0/"/>';
  const map = withSegments(await scene(12, 8).jpeg().toBuffer(), segment(0xe1, xmp));
  // Any eight bytes are a fraction.
  const note = writeDirectory(
    [
      [17, TYPES.ascii, latin1("Secret\0")],
      [33, TYPES.fraction, latin1("Headroom")],
    ],
    14,
  );
  const exif = segment(
    0xe1,
    "Exif\0\0",
    TIFF_HEADER,
    writeDirectory([[0x8769, TYPES.long, bigEndian(26, 4)]], 8),
    writeDirectory([[0x927c, TYPES.bytes, concat([latin1("Apple iOS\0\0\x01MM"), note])]], 26),
  );
  const picture = withSegments(await scene(48, 32).jpeg(coding).toBuffer(), exif);
  const index = (offset: number) => {
    const entries = [0, 0, 0, 0, 0, map.length, offset, 0].flatMap((word) => bigEndian(word, 4));
    return segment(0xe2, "MPF\0", TIFF_HEADER, writeDirectory([[0xb002, TYPES.bytes, entries]], 8));
  };
  return concat([withSegments(picture, index(picture.length + index(0).length - 10)), map]);
}
