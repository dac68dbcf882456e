export interface Size {
  width: number;
  height: number;
}

export interface TransformedImage extends Size {
  /** The picture, or its description for `format=json`. */
  bytes: Uint8Array;
  contentType: string;
  /** Printable ASCII without quotes or backslashes, for `Warning: cf-images 299 "…"`. */
  warnings: string[];
  /**
   * Progressive JPEG only: the offsets at which the header ends, a first full preview has
   * arrived, and the picture looks sharp. They make up `cf-priority-change`.
   */
  scanOffsets?: number[];
}

export interface PolishOptions {
  mode: "lossless" | "lossy";
  /** Whether the result may be WebP: the setting is on and the visitor accepts it. */
  webp: boolean;
}
