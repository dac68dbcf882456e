import { MEDIA_TYPES, type Size, type TransformedImage } from "@selvedge/image-url";
import type { Encoding } from "./encode.ts";
import type { Metadata } from "./formats/container.ts";
import { CONTAINERS } from "./formats/index.ts";
import { scanOffsets } from "./formats/jpeg.ts";
import { checkResultLength } from "./source.ts";

/** Adds metadata to a file fresh from an encoder, and describes it. */
export function toResult(
  file: Uint8Array,
  format: Encoding["format"],
  { width, height }: Size,
  metadata: Metadata,
): TransformedImage {
  const container = format === "baseline-jpeg" ? "jpeg" : format;
  const bytes =
    metadata.exif || metadata.xmp ? CONTAINERS[container].withMetadata(file, metadata) : file;
  checkResultLength(bytes.length);
  return {
    bytes,
    contentType: MEDIA_TYPES[container],
    width,
    height,
    warnings: [],
    ...(format === "jpeg" && { scanOffsets: scanOffsets(bytes) }),
  };
}
