/** Red, green, blue and straight alpha, each from 0 to 255. */
export type Colour = readonly [red: number, green: number, blue: number, alpha: number];

export const FITS = [
  "scale-down",
  "contain",
  "scale-up",
  "cover",
  "crop",
  "aspect-crop",
  "pad",
  "squeeze",
] as const;
export type Fit = (typeof FITS)[number];

export const OUTPUT_FORMATS = [
  "avif",
  "webp",
  "jpeg",
  "baseline-jpeg",
  "png",
  "gif",
  "json",
] as const;
export type OutputFormat = (typeof OUTPUT_FORMATS)[number];

export const COMPOSITES = ["over", "in", "atop", "out", "xor", "lighter"] as const;
export type Composite = (typeof COMPOSITES)[number];

export const METADATA_POLICIES = ["copyright", "keep", "none"] as const;
export type MetadataPolicy = (typeof METADATA_POLICIES)[number];

/** A point from 0 (left, top) to 1 (right, bottom). */
export interface FocalPoint {
  x: number;
  y: number;
  /** `box-center` centres the crop on the point; `remainder` shares out what is cut off. */
  mode: "box-center" | "remainder";
}

/** Pixels, or a fraction of the side that it is measured along. */
export type Length = { pixels: number } | { fraction: number };

export interface Sides<T> {
  top?: T;
  right?: T;
  bottom?: T;
  left?: T;
}

export interface AreaTrim extends Sides<Length> {
  width?: Length;
  height?: Length;
}

export interface ColourTrim {
  /** Absent: the colour of the first pixel. */
  colour?: Colour;
  /** The largest difference in any channel that still counts as that colour. */
  tolerance: number;
  /** Pixels of the border to leave. */
  keep: number;
}

export interface Sharpen {
  amount: number;
  /** Absent: the mask is a 3x3 box. */
  sigma?: number;
  threshold: number;
}

export interface Border extends Required<Sides<number>> {
  colour: Colour;
}

/** What is done to the pixels of one picture. An absent field means "nothing". */
export interface Edits {
  areaTrim?: AreaTrim;
  colourTrim?: ColourTrim;
  /** Swap left and right, before `rotate`. Every flip is this and a rotation. */
  mirror?: true;
  rotate?: 90 | 180 | 270;
  width?: number;
  height?: number;
  /** Absent: `scale-down`. */
  fit?: Fit;
  /** Absent: the centre. */
  gravity?: FocalPoint | "auto" | "face";
  /** With `face`: from 0, the usual crop, to 1, the tightest that holds every head. */
  zoom?: number;
  blur?: number;
  sharpen?: Sharpen;
  brightness?: number;
  contrast?: number;
  gamma?: number;
  saturation?: number;
  background?: Colour;
  border?: Border;
}

export interface Overlay extends Edits, Sides<number> {
  /** A path on the site or a full URL, as written. */
  url: string;
  opacity?: number;
  repeat?: "both" | "x" | "y";
  /** Absent: `over`. */
  composite?: Composite;
}

/** Everything that decides the bytes of a result. Equivalent requests give equal transforms. */
export interface Transform extends Edits {
  /** Best first. When none of them suits the picture, it becomes JPEG, PNG or GIF. */
  formats?: OutputFormat[];
  /** Absent: `DEFAULT_QUALITY`, and no palette for PNG. `auto` aims at a perceptual score. */
  quality?: number | "auto";
  /** Keep only the first frame. */
  still?: true;
  /** Absent: `copyright`. */
  metadata?: MetadataPolicy;
  overlays?: Overlay[];
}

export const DEFAULT_QUALITY = 85;

export interface AutoWidth {
  mobile: number;
  desktop: number;
  /** Ascending. */
  breakpoints: number[];
}

/** A URL's options, before the request's headers have been consulted. */
export interface ImageOptions {
  transform: Transform;
  autoFormat: boolean;
  /** The width that is picked is then multiplied by `dpr`. */
  autoWidth?: AutoWidth & { dpr: number };
  slowConnectionQuality?: Transform["quality"];
  redirectOnError: boolean;
  /** Options that were understood but cannot be honoured in full. */
  warnings: string[];
}
