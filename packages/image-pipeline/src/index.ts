export { TARGET_SCORE } from "./auto-quality.ts";
export type { ImageModules } from "./engine/engines.ts";
export * from "./limits.ts";
export { ImagePipeline } from "./pipeline.ts";
