import { ImageError, type RasterFormat, sniffFormat } from "@selvedge/image-url";
import type { Header } from "./formats/container.ts";
import { CONTAINERS } from "./formats/index.ts";
import { areaOf, fromExif, type Orientation } from "./geometry/orientation.ts";
import { MAX_RESULT_BYTES, MAX_SIDE, MAX_SOURCE_AREA } from "./limits.ts";
import { exifOrientation } from "./metadata/exif.ts";

/** A file whose header has been read and found within the limits. */
export interface Source extends Header {
  file: Uint8Array;
  format: RasterFormat;
  orientation: Orientation;
}

export const tooLarge = (message: string) => new ImageError("imageTooLarge", message);

export function checkResultLength(length: number): void {
  if (length > MAX_RESULT_BYTES)
    throw tooLarge(`The result is over the limit of ${MAX_RESULT_BYTES / 1e6} MB`);
}

export function readSource(file: Uint8Array): Source {
  const format = sniffFormat(file);
  if (!format) {
    throw new ImageError("notAnImage", "The source is not a JPEG, PNG, GIF, WebP or AVIF image");
  }
  if (format === "heic" || format === "tiff") {
    throw new ImageError("unsupportedFormat", `${format.toUpperCase()} images are not supported`);
  }
  const header = CONTAINERS[format].readHeader(file);
  const { width, height, animation, exif } = header;
  const described = `The ${width}x${height} image`;
  if (areaOf(header) === 0) throw tooLarge(`${described} has no pixels`);
  if (areaOf(header) > MAX_SOURCE_AREA) {
    throw tooLarge(`${described} is over the limit of ${MAX_SOURCE_AREA / 1e6} megapixels`);
  }
  if (Math.max(width, height) > MAX_SIDE && format !== "webp" && format !== "avif") {
    throw tooLarge(`${described} is over the limit of ${MAX_SIDE} pixels a side`);
  }
  return {
    ...header,
    file,
    format,
    orientation: header.orientation ?? fromExif(exif && exifOrientation(exif)),
    animation: animation && animation.delays.length > 1 ? animation : undefined,
  };
}
