/** How much of a file `sniffFormat` looks at. */
export const SNIFF_BYTES = 64;

const SIGNATURES = [
  ["jpeg", /^\xff\xd8\xff/],
  ["png", /^\x89PNG\r\n/],
  ["gif", /^GIF8[79]a/],
  ["webp", /^RIFF.{4}WEBP/s],
  ["avif", /^.{4}ftyp(.{4})*avi[fs]/s],
  ["heic", /^.{4}ftyp(.{4})*(he[iv][cxms]|mif1)/s],
  ["tiff", /^(II[*+]\0|MM\0[*+])/],
  ["bmp", /^BM.{12}[\f\cP(48@l|]\0\0\0/s],
] as const;

/** The format that a file's first bytes announce. */
export function sniffFormat(bytes: Uint8Array) {
  const head = String.fromCharCode(...bytes.subarray(0, SNIFF_BYTES));
  return SIGNATURES.find(([, signature]) => signature.test(head))?.[0];
}
