import { bigEndian, concat, latin1, startsWith } from "../bytes.ts";
import {
  Directory,
  type Field,
  TIFF_HEADER,
  TYPES,
  writeDirectory,
} from "../formats/tiff-directory.ts";

const ORIENTATION = 0x0112;
const THUMBNAIL_OFFSET = 0x0201;
const THUMBNAIL_LENGTH = 0x0202;
const COPYRIGHT = 0x8298;
const CAMERA_FIELDS = 0x8769;
const MAKER_NOTE = 0x927c;
const APPLE_NOTE = "Apple iOS\0\0\x01MM";
/** The fields of Apple's note from which viewers work out how bright its gain map goes. */
const APPLE_HEADROOM = [33, 48];

/** From 1 to 8 in a sound file. */
export const exifOrientation = (exif: Uint8Array) => new Directory(exif).number(ORIENTATION);

/** Apple's note with nothing in it but the headroom. */
export function headroomNote(exif: Uint8Array): Uint8Array | undefined {
  const note = new Directory(exif, new Directory(exif).number(CAMERA_FIELDS) ?? 0).bytes(
    MAKER_NOTE,
  );
  if (!note || !startsWith(note, APPLE_NOTE)) return undefined;
  const directory = new Directory(note, APPLE_NOTE.length);
  const fields = APPLE_HEADROOM.map((tag): Field => [tag, TYPES.fraction, directory.bytes(tag)]);
  return concat([latin1(APPLE_NOTE), writeDirectory(fields, APPLE_NOTE.length)]);
}

/** New EXIF with only the copyright notice of `exif`, this orientation and this maker's note. */
export function essentialExif(
  exif: Uint8Array | undefined,
  orientation = 1,
  note?: Uint8Array,
): Uint8Array | undefined {
  const notice = exif && new Directory(exif).bytes(COPYRIGHT);
  const fields = (cameraFields: number): Field[] => [
    [ORIENTATION, TYPES.short, orientation === 1 ? undefined : bigEndian(orientation, 2)],
    // Cameras fill an unset notice with spaces.
    [COPYRIGHT, TYPES.ascii, notice?.some((byte) => byte > 0x20) ? notice : undefined],
    [CAMERA_FIELDS, TYPES.long, note && bigEndian(cameraFields, 4)],
  ];
  if (!fields(0).some(([, , value]) => value)) return undefined;
  const end = TIFF_HEADER.length + writeDirectory(fields(0), 0).length;
  const camera = note ? writeDirectory([[MAKER_NOTE, TYPES.bytes, note]], end) : [];
  return concat([TIFF_HEADER, writeDirectory(fields(end), TIFF_HEADER.length), camera]);
}

/**
 * All of `exif`, for a picture that is now upright. Its thumbnail goes: it would show what a
 * crop, a blur or an overlay was meant to hide.
 */
export function uprightExif(exif: Uint8Array): Uint8Array {
  const copy = new Uint8Array(exif);
  const main = new Directory(copy);
  const thumbnail = main.next();
  const start = thumbnail.number(THUMBNAIL_OFFSET) || copy.length;
  const end = start + (thumbnail.number(THUMBNAIL_LENGTH) ?? 0);
  const orientation = main.bytes(ORIENTATION)?.fill(0);
  orientation?.set([1], main.order === "little" ? 0 : orientation.length - 1);
  copy.fill(0, main.link, main.link + 4).fill(0, start, end);
  return end >= copy.length ? copy.subarray(0, start) : copy;
}
