export { moveNext } from "./move.ts";
export { Shard } from "./shard.ts";
export { type RemoteShard, ShardedStore } from "./sharded-store.ts";
export type { Slice } from "./slices.ts";
