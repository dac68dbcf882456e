import { after, bigEndian, concat, Reader } from "../bytes.ts";
import { addPart } from "./format.ts";

export const START_OF_SCAN = 0xda;
const APP0 = 0xe0;
export const APP1 = 0xe1;
export const APP2 = 0xe2;
export const EXIF = "Exif\0\0";
export const XMP = "http://ns.adobe.com/xap/1.0/\0";

export interface Segment {
  kind: number;
  body: Uint8Array;
}

/** The segments before the first scan, and the rest of the file. */
export function split(file: Uint8Array): { segments: Segment[]; scans: Uint8Array } {
  const reader = new Reader(file, "big", 2);
  const segments: Segment[] = [];
  for (;;) {
    // Decoders step over stray bytes between segments, and files in the wild rely on it.
    while (reader.uint(1) !== 0xff);
    const kind = reader.uint(1);
    if (kind === START_OF_SCAN) return { segments, scans: file.subarray(reader.offset - 2) };
    if (kind === 0xff) reader.offset--;
    else if (kind > 1 && (kind < 0xd0 || kind > 0xd9)) {
      addPart(segments, { kind, body: reader.take(Math.max(reader.uint(2) - 2, 0)) });
    }
  }
}

export function join(segments: Segment[], scans: Uint8Array): Uint8Array {
  const pieces = segments.flatMap(({ kind, body }) => [
    [0xff, kind],
    bigEndian(body.length + 2, 2),
    body,
  ]);
  return concat([[0xff, 0xd8], ...pieces, scans]);
}

/** JFIF's segment has to stay first. */
export function insert(segments: Segment[], added: Segment[]): Segment[] {
  return segments.toSpliced(segments[0]?.kind === APP0 ? 1 : 0, 0, ...added);
}

/** What follows `prefix` in each segment of this kind that begins with it. */
export const findAll = (segments: Segment[], wanted: number, prefix: string) =>
  segments.flatMap(({ kind, body }) => (kind === wanted && after(body, prefix)) || []);
