export type { Slice } from "./group-keys.ts";
export { moveNext } from "./move.ts";
export { Shard } from "./shard.ts";
export { type RemoteShard, ShardedStore } from "./sharded-store.ts";
