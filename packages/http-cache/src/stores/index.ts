export { CacheApiStore } from "./cache-api.ts";
export { DiskStore } from "./disk.ts";
export { MemoryTier } from "./memory-tier.ts";
