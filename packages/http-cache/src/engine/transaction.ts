import type { InvalidationLog } from "../invalidation.ts";
import type { Policy } from "../policy.ts";
import type { Answer } from "./answer.ts";
import type { Entries } from "./entries.ts";
import type { CacheLock } from "./lock.ts";
import type { Lookup } from "./lookup.ts";

/** A lookup under way, with the parts of the cache that serves it. */
export interface Transaction {
  lookup: Lookup;
  policy: Policy;
  entries: Entries;
  lock: CacheLock;
  invalidations: InvalidationLog;
  /** When it began. What it fetches is obsolete if the resource changes from then on. */
  asOf: number;
  /** Answers another lookup from the same cache. */
  fetch(lookup: Lookup): Promise<Answer>;
}
