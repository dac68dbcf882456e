import { SHARD_HASHES } from "@selvedge/hash-match";
import { errorMessage } from "@selvedge/platform";
import type { Env } from "./env.ts";
import type { Shard } from "./shard.ts";

/** Where a list's hashes are. Shards fill in order, so an earlier shard holds earlier hashes. */
export type Layout = {
  /** Never reused, so that a new list cannot meet the shards of a deleted one of its name. */
  id: string;
  shards: number;
  /** Positions known to be written. After a crash the last shard may have more. */
  length: number;
};

type Call<T> = (shard: DurableObjectStub<Shard>, floor: number) => Promise<T>;

export async function askShard<T>(env: Env, list: Layout, number: number, call: Call<T>) {
  const floor = Math.min(SHARD_HASHES, list.length - number * SHARD_HASHES);
  try {
    return await call(env.SHARD.getByName(`${list.id}/${number}`), floor);
  } catch (error) {
    throw new Error(`Shard ${list.id}/${number} failed: ${errorMessage(error)}`);
  }
}

/** Asks every shard at once, and fails if any does. Answers come in the shards' order. */
export function askShards<T>(env: Env, list: Layout, call: Call<T>): Promise<T[]> {
  const ask = (_: unknown, number: number) => askShard(env, list, number, call);
  return Promise.all(Array.from({ length: list.shards }, ask));
}

export function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
