export const MEDIA_TYPES = {
  jpeg: "image/jpeg",
  png: "image/png",
  gif: "image/gif",
  webp: "image/webp",
  avif: "image/avif",
} as const;

/** The formats that the pipeline reads and writes. */
export type RasterFormat = keyof typeof MEDIA_TYPES;

/** How much of a file `sniffFormat` looks at. */
export const SNIFF_BYTES = 64;

const SIGNATURES = [
  ["jpeg", /^\xff\xd8\xff/],
  ["png", /^\x89PNG\r\n/],
  ["gif", /^GIF8[79]a/],
  ["webp", /^RIFF.{4}WEBP/s],
  ["avif", /^.{4}ftyp(.{4})*avi[fs]/s],
  ["heic", /^.{4}ftyp(.{4})*(hei[cx]|mif1)/s],
  ["tiff", /^(II\*\0|MM\0\*)/],
] as const;

/** The format that a file's first bytes announce. HEIC and TIFF are known only to be refused. */
export function sniffFormat(bytes: Uint8Array): RasterFormat | "heic" | "tiff" | undefined {
  const head = String.fromCharCode(...bytes.subarray(0, SNIFF_BYTES));
  return SIGNATURES.find(([, signature]) => signature.test(head))?.[0];
}
