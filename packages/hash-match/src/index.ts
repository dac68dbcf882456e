export * from "./hash.ts";
export * from "./hex.ts";
export * from "./index-cache.ts";
export * from "./kernel.ts";
export * from "./lines.ts";
export * from "./perceptual.ts";
export { MAX_LABEL_LENGTH, parseLabel } from "./row.ts";
export * from "./variants.ts";
