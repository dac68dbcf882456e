export { CacheApiStore } from "./cache-api.ts";
export { MemoryTier } from "./memory-tier.ts";
