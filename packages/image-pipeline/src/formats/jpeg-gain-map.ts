/**
 * A phone's JPEG often has a second one after it, which says how much brighter each part is on an
 * HDR screen. A Multi-Picture Format index says where. Ultra HDR announces it in XMP as well,
 * ISO 21496-1 in a segment of its own, and Apple only in the map's XMP.
 */

import { bigEndian, concat, latin1, Reader, rangeIn, startsWith } from "../bytes.ts";
import { APP1, APP2, EXIF, findAll, join, type Segment, split, XMP } from "./jpeg-segments.ts";
import { Directory, TIFF_HEADER, TYPES, writeDirectory } from "./tiff-directory.ts";

const INDEX = "MPF\0";
const ISO = "urn:iso:std:iso:ts:21496:-1\0";
const ULTRA_HDR = "http://ns.adobe.com/hdr-gain-map/1.0/";
const APPLE = "http://ns.apple.com/HDRGainMap/1.0/";
const [VERSION, COUNT, ENTRIES] = [0xb000, 0xb001, 0xb002];
const ENTRY_LENGTH = 16;
const PRIMARY = 0x03_0000;
/** Beside the picture there are at most previews, a depth map and a few mattes. */
const MAX_PICTURES = 16;

const xmpOf = (segments: Segment[]) => new TextDecoder().decode(findAll(segments, APP1, XMP)[0]);

function isGainMap(picture: Uint8Array): boolean {
  try {
    const { segments } = split(picture);
    const xmp = xmpOf(segments);
    return (
      findAll(segments, APP2, ISO).length > 0 || xmp.includes(ULTRA_HDR) || xmp.includes(APPLE)
    );
  } catch {
    // Editors drop the pictures and leave the index.
    return false;
  }
}

export function findGainMap(file: Uint8Array, segments: Segment[]): Uint8Array | undefined {
  const [index] = findAll(segments, APP2, INDEX);
  if (!index) return undefined;
  const directory = new Directory(index);
  const entries = new Reader(directory.bytes(ENTRIES) ?? new Uint8Array(), directory.order);
  const [base = 0] = rangeIn(file, index);
  for (let count = 0; count < MAX_PICTURES && entries.remaining >= ENTRY_LENGTH; count++) {
    const [length, offset] = [entries.skip(4).uint(4), entries.uint(4)];
    entries.skip(4);
    const picture = file.subarray(base + offset, base + offset + length);
    if (offset > 0 && startsWith(picture, "\xff\xd8\xff") && isGainMap(picture)) return picture;
  }
  return undefined;
}

function announcement(length: number): string {
  const item = (fields: string) =>
    `<rdf:li rdf:parseType="Resource"><Container:Item Item:Mime="image/jpeg" ${fields}/></rdf:li>`;
  return [
    '<x:xmpmeta xmlns:x="adobe:ns:meta/">',
    '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">',
    '<rdf:Description xmlns:Container="http://ns.google.com/photos/1.0/container/"',
    ' xmlns:Item="http://ns.google.com/photos/1.0/container/item/"',
    ` xmlns:hdrgm="${ULTRA_HDR}" hdrgm:Version="1.0"><Container:Directory><rdf:Seq>`,
    item('Item:Semantic="Primary"'),
    item(`Item:Semantic="GainMap" Item:Length="${length}"`),
    "</rdf:Seq></Container:Directory></rdf:Description></rdf:RDF></x:xmpmeta>",
  ].join("");
}

/** `offset` counts from the index's own start. */
function writeIndex(primaryLength: number, length: number, offset: number): Segment {
  const entries = [PRIMARY, primaryLength, 0, 0, 0, length, offset, 0].flatMap((word) =>
    bigEndian(word, 4),
  );
  const directory = writeDirectory(
    [
      [VERSION, TYPES.bytes, latin1("0100")],
      [COUNT, TYPES.long, bigEndian(2, 4)],
      [ENTRIES, TYPES.bytes, entries],
    ],
    TIFF_HEADER.length,
  );
  return { kind: APP2, body: concat([latin1(INDEX), TIFF_HEADER, directory]) };
}

const without = (segments: Segment[], prefix: string) =>
  segments.filter(({ kind, body }) => kind !== APP1 || !startsWith(body, prefix));

/** `file` with the gain map of `original`, if that has one. Nothing may change it afterwards. */
export function copyGainMap(original: Uint8Array, file: Uint8Array): Uint8Array {
  const source = split(original).segments;
  const found = findGainMap(original, source);
  if (!found) return file;
  const [picture, map] = [split(file), split(found)];
  const gainMap = join(without(map.segments, EXIF), map.scans);
  const isUltraHdr = xmpOf(source).includes(ULTRA_HDR);
  const kept = isUltraHdr ? without(picture.segments, XMP) : picture.segments;
  const isApplication = ({ kind }: Segment) => kind >> 4 === 0xe;
  const before = [
    ...kept.filter(isApplication),
    ...(isUltraHdr ? [{ kind: APP1, body: latin1(XMP + announcement(gainMap.length)) }] : []),
    ...source.filter(({ kind, body }) => kind === APP2 && startsWith(body, ISO)),
  ];
  const withIndex = (index: Segment) =>
    join([...before, index, ...kept.filter((segment) => !isApplication(segment))], picture.scans);
  // The index has a fixed length, so a draft shows where the map will begin.
  const { length } = withIndex(writeIndex(0, 0, 0));
  const indexStart = join(before, new Uint8Array()).length + 4 + INDEX.length;
  return concat([withIndex(writeIndex(length, gainMap.length, length - indexStart)), gainMap]);
}
