export { type Answer, passOn } from "./answer.ts";
export { type Body, bodyOfBytes } from "./body.ts";
export { Cache, type Clock, type Invalidation } from "./cache.ts";
export type { Entry } from "./entries.ts";
export { FAILURE_STATUSES, type Failure, type Lookup, type Reply } from "./lookup.ts";
export { respond } from "./respond.ts";
export { SPOOL_BYTES } from "./spool.ts";
export type { Item, Key, Store } from "./store.ts";
