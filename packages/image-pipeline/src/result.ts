import type { Size, TransformedImage } from "@selvedge/image-url";
import { checkResultLength } from "./bytes.ts";
import type { Encoding, Metadata } from "./formats/format.ts";
import { outputFor } from "./formats/index.ts";
import { scanOffsets } from "./formats/jpeg.ts";

/** Adds metadata to a file fresh from an encoder, and describes it. */
export function toResult(
  file: Uint8Array,
  format: Encoding["format"],
  { width, height }: Size,
  metadata: Metadata,
): TransformedImage {
  const { withMetadata, mediaType } = outputFor(format).format;
  const bytes =
    withMetadata && Object.values(metadata).some(Boolean) ? withMetadata(file, metadata) : file;
  checkResultLength(bytes.length);
  return {
    bytes,
    contentType: mediaType,
    width,
    height,
    warnings: [],
    ...(format === "jpeg" && { scanOffsets: scanOffsets(bytes) }),
  };
}
