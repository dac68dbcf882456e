import { ImageError, type Size } from "@selvedge/image-url";
import type { CoreFunctions } from "../engine/exports.ts";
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

export interface Av1Data {
  /** The bytes that `open_avif` reads, in pieces. */
  pieces: Uint8Array[];
  structure: Parameters<CoreFunctions["open_avif"]>;
}

/** What a file says about itself before any pixel is decoded. Its size is as stored, not turned. */
export interface Header extends Size, Metadata {
  /** Only where the format has a field of its own for this, which then overrides EXIF. */
  orientation?: Orientation;
  /** Whether any pixel can be less than opaque. */
  alpha: boolean;
  animation?: Animation;
  /** Whether its samples follow the PQ or HLG curve. */
  isHdr?: boolean;
  /** The memory that its decoder needs in the core module. */
  decoderMemory: number;
  /** For AVIF, whose decoder is given what has been taken out of the container. */
  av1?: Av1Data;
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

function checkParts(count: number): void {
  if (count > MAX_PARTS)
    throw new ImageError("imageTooLarge", `The file has more than ${MAX_PARTS} parts`);
}

export const addPart = <T>(parts: T[], part: T) => checkParts(parts.push(part));

/** For parts that are spread over many lists. Each count that it is given is added, and returned. */
export function partCounter(): (count: number) => number {
  let total = 0;
  return (count) => {
    total += count;
    checkParts(total);
    return count;
  };
}
