import type { OutputFormat, Size } from "@selvedge/image-url";
import { tooLarge } from "../bytes.ts";
import type { Picture } from "../engine/core.ts";
import type { Engines, MemoryNeeds } from "../engine/engines.ts";
import type { CoreFunctions } from "../engine/exports.ts";
import type { Orientation } from "../geometry/orientation.ts";
import { MAX_SOURCE_AREA } from "../limits.ts";

/** All that is particular to one file format. A new one is a file like `bmp.ts`, listed in `index.ts`. */
export interface Format {
  name: string;
  mediaType: string;
  /** Matches a file's first bytes, as Latin-1. */
  signature: RegExp;
  readHeader(file: Uint8Array): Header;
  /** The file with this EXIF and XMP in place of any that it had, and with the profile added. */
  withMetadata?(file: Uint8Array, metadata: Metadata): Uint8Array;
  /** By the value of a URL's `format` option. */
  writers?: Partial<Record<Encoding["format"], Writer>>;
}

export interface Metadata {
  /** A TIFF structure, without the `Exif\0\0` that JPEG puts before it. */
  exif?: Uint8Array;
  xmp?: Uint8Array;
  /** An ICC profile; none stands for sRGB. */
  profile?: Uint8Array;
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
  /** Whether an HDR screen shows it brighter than we would, by its curve or by a gain map. */
  isHdr?: boolean;
  decoder: {
    open: Extract<keyof CoreFunctions, `open_${string}`>;
    /** What the header has told, in the words that this function of the core module reads. */
    layout?: number[];
    /** Bytes that it needs there. */
    memory: number;
    /** Whether it can decode at some eighths of the full size. */
    shrinks?: true;
  };
}

export interface Encoding {
  format: Exclude<OutputFormat, "json">;
  /** 100 makes WebP lossless. */
  quality: number;
  /** Whether colour keeps its full resolution, where the format has the choice. */
  fullChroma: boolean;
  /** Whether a PNG may lose colours to fit a palette. */
  palette: boolean;
  /** Whether the picture is made whole before it is encoded, rather than row by row. */
  held: boolean;
  /** Whether it may have transparency. */
  translucent: boolean;
  /** Whether its values are in Display P3 rather than sRGB. */
  p3: boolean;
}

export interface Writer {
  maxSide: number;
  /** Whether its files can say that they are in Display P3. */
  carriesP3: boolean;
  /**
   * For `quality=auto`, in a lossy format. What a picture loses of SSIMULACRA 2's 100 points goes
   * with `(100 - quality) ** exponent`, and a typical one reaches the target at `guess`.
   */
  loss?: { guess: number; exponent: number; needsLosslessForChroma?: true };
  /** What encoding takes, beside the picture. `buffers` is the size of the file. */
  memory(encoding: Encoding, size: Size, animated: boolean): MemoryNeeds;
  /** Releases the picture. */
  still(engines: Engines, picture: Picture, encoding: Encoding): Uint8Array;
  animation?(
    engines: Engines,
    nextFrame: () => Picture,
    animation: Animation,
    encoding: Encoding,
  ): Uint8Array;
}

/**
 * Segments, chunks, blocks or boxes in one file. Each becomes an object here, so a file of
 * nothing but empty ones would take far more memory than its size.
 */
export const MAX_PARTS = 50_000;

export function checkParts(count: number): void {
  if (count > MAX_PARTS) throw tooLarge(`The file has more than ${MAX_PARTS} parts`);
}

/** Tiles may overhang the picture and share their data, which must not multiply the work. */
export function checkChunks(chunks: Uint8Array[], area: number): void {
  const bytes = chunks.reduce((sum, { length }) => sum + length, 0);
  if (Math.max(area, bytes) > 2 * MAX_SOURCE_AREA) {
    throw tooLarge(
      `The file's tiles have over ${(2 * MAX_SOURCE_AREA) / 1e6} million pixels or bytes`,
    );
  }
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

/** Bytes for each pixel in the JPEG of a detailed photograph. Newer formats take fewer. */
export const densityAt = (quality: number) =>
  quality <= 85 ? 0.3 : quality <= 92 ? 0.45 : quality <= 96 ? 0.6 : 1.4;
