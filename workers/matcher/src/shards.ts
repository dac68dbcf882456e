import { nearHome } from "@selvedge/config";
import type { ExportPage } from "@selvedge/contract/matcher";
import { SHARD_HASHES } from "@selvedge/hash-match";
import { errorMessage } from "@selvedge/platform";
import type { Env } from "./env.ts";
import type { Counts, Shard } from "./shard.ts";

/** Where a list's hashes are. Shards fill in order, so an earlier shard holds earlier hashes. */
export type Layout = {
  /** Never reused, so that a list cannot meet the shards of a deleted or compacted one. */
  id: string;
  shards: number;
  /** Positions known to be written. After a crash the last shard may have more. */
  length: number;
};

type Call<T> = (shard: DurableObjectStub<Shard>, floor: number) => Promise<T>;

export function shardName({ id }: Layout, number: number): string {
  return `${id}/${number}`;
}

export async function askShard<T>(env: Env, list: Layout, number: number, call: Call<T>) {
  const floor = Math.min(SHARD_HASHES, list.length - number * SHARD_HASHES);
  try {
    return await call(env.SHARD.getByName(shardName(list, number), nearHome(env)), floor);
  } catch (error) {
    throw new Error(`Shard ${shardName(list, number)} failed: ${errorMessage(error)}`);
  }
}

/** Asks every shard at once, and fails if any does. Answers come in the shards' order. */
export function askShards<T>(env: Env, list: Layout, call: Call<T>): Promise<T[]> {
  const ask = (_: unknown, number: number) => askShard(env, list, number, call);
  return Promise.all(Array.from({ length: list.shards }, ask));
}

export async function countOf(env: Env, list: Layout): Promise<Counts> {
  const counts = await askShards<Counts>(env, list, (shard, floor) => shard.count(floor));
  return {
    count: sum(counts.map(({ count }) => count)),
    with_variants: sum(counts.map(({ with_variants }) => with_variants)),
  };
}

/** Some of the list's entries from `position` on, in the order added. */
export async function readPage(env: Env, list: Layout, position = 0): Promise<ExportPage> {
  const number = Math.floor(position / SHARD_HASHES);
  const { hashes, labels, variants, end } = await askShard(env, list, number, (shard, floor) =>
    shard.read(floor, position % SHARD_HASHES),
  );
  const next = number * SHARD_HASHES + end;
  const hasMore = next > position && next < list.shards * SHARD_HASHES;
  return { hashes, labels, variants, next: hasMore ? { layout: list.id, position: next } : null };
}

export function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
