import { ImageError } from "@selvedge/image-url";
import { tooLarge } from "./bytes.ts";
import type { Format, Header } from "./formats/format.ts";
import { FORMAT_NAMES, sniffFormat } from "./formats/index.ts";
import { areaOf, fromExif, type Orientation } from "./geometry/orientation.ts";
import { MAX_METADATA_BYTES, MAX_SOURCE_AREA } from "./limits.ts";
import { exifOrientation } from "./metadata/exif.ts";

/** A file whose header has been read and found within the limits. */
export interface Source extends Header {
  file: Uint8Array;
  format: Format;
  orientation: Orientation;
}

export function readSource(file: Uint8Array): Source {
  const format = sniffFormat(file);
  if (!format) throw new ImageError("notAnImage", `The source is none of ${FORMAT_NAMES}`);
  const header = format.readHeader(file);
  const { width, height, animation, exif, profile } = header;
  const described = `The ${width}x${height} image`;
  if (areaOf(header) === 0) throw tooLarge(`${described} has no pixels`);
  if (areaOf(header) > MAX_SOURCE_AREA) {
    throw tooLarge(`${described} is over the limit of ${MAX_SOURCE_AREA / 1e6} megapixels`);
  }
  if (profile && profile.length > MAX_METADATA_BYTES) {
    throw tooLarge(`Its colour profile is over the limit of ${MAX_METADATA_BYTES / 2 ** 20} MiB`);
  }
  return {
    ...header,
    file,
    format,
    orientation: header.orientation ?? fromExif(exif && exifOrientation(exif)),
    animation: animation && animation.delays.length > 1 ? animation : undefined,
  };
}
