export { canonicalKey } from "./canonical.ts";
export { IMAGE_ERRORS, ImageError, type ImageErrorKind, type ImageFailure } from "./errors.ts";
export * from "./limits.ts";
export { acceptedFormats, negotiate } from "./negotiate.ts";
export { parseOptions } from "./options.ts";
export type * from "./results.ts";
export * from "./types.ts";
export { IMAGE_PREFIXES, isImagePath, resolveSource, splitImageUrl } from "./url.ts";
