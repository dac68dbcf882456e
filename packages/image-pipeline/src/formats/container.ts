import { ImageError, type Size } from "@selvedge/image-url";
import type { Orientation } from "../geometry/orientation.ts";

export interface Metadata {
  /** A TIFF structure, without the `Exif\0\0` that JPEG puts before it. */
  exif?: Uint8Array;
  xmp?: Uint8Array;
}

export interface Animation {
  /** In milliseconds, one for each frame. */
  delays: number[];
  /** How often it runs; 0 is for ever. */
  plays: number;
}

/** What a file says about itself before any pixel is decoded. Its size is as stored, not turned. */
export interface Header extends Size, Metadata {
  /** Only where the format has a field of its own for this, which then overrides EXIF. */
  orientation?: Orientation;
  /** Whether any pixel can be less than opaque. */
  alpha: boolean;
  animation?: Animation;
  /** An animation of which the decoder gives only the first frame. */
  hasUnreadFrames?: boolean;
  /** The memory that its decoder needs in the core module, beside the file itself. */
  decoderMemory: number;
  /** The memory that it needs in the AVIF decoder. */
  avifDecoderMemory?: number;
  /** An ICC profile that the decoder will not find for itself. */
  profile?: Uint8Array;
}

/** The structure of one file format, around the pixels. */
export interface Container {
  readHeader(file: Uint8Array): Header;
  /** The file with this metadata, as far as the format holds it, in place of any that it had. */
  withMetadata(file: Uint8Array, metadata: Metadata): Uint8Array;
}

/**
 * Segments, chunks, blocks or boxes in one file. Each becomes an object here, so a file of
 * nothing but empty ones would take far more memory than its size.
 */
export const MAX_PARTS = 50_000;

export function addPart<T>(parts: T[], part: T): void {
  if (parts.push(part) > MAX_PARTS) {
    throw new ImageError("imageTooLarge", `The file has more than ${MAX_PARTS} parts`);
  }
}
