import type { AnalyticsStore } from "../index.ts";
import { daysOf, type ShardLocator } from "./sharded-store.ts";

/** Keeps a batch well under what one RPC may carry. */
const EVENTS_PER_BATCH = 4000;

/**
 * Copies one segment to another store, and marks it so. Batch IDs follow from the segment, so a
 * move that is interrupted can run again and count nothing twice.
 */
export async function moveNext(
  shardFor: ShardLocator,
  period: { since: number; until: number },
  target: Pick<AnalyticsStore, "append">,
): Promise<{ moved: number; remaining: number }> {
  const shards = daysOf(period).map(shardFor);
  const lists = await Promise.all(
    shards.map(async (shard) => (await shard.unmoved()).map((segment) => ({ shard, ...segment }))),
  );
  const [next, ...rest] = lists.flat();
  if (!next) return { moved: 0, remaining: 0 };
  for (let start = 0; start < next.size; start += EVENTS_PER_BATCH) {
    await target.append(await next.shard.export(next.id, start, start + EVENTS_PER_BATCH));
  }
  await next.shard.markMoved(next.id);
  return { moved: next.size, remaining: rest.reduce((sum, { size }) => sum + size, 0) };
}
