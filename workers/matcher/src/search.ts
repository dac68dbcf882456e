/**
 * A call to a Durable Object costs more than a scan of its shard. On one server, every object lives
 * in this isolate, so what they keep in memory is current, and a query reads it without a call. On
 * Cloudflare an object may have moved and changed, so each is asked.
 */
import { isLocal } from "@selvedge/config";
import type { HashMatch } from "@selvedge/contract/matcher";
import { countHashes } from "@selvedge/hash-match";
import { catalogOf, foundLists, type ListRecord } from "./catalog.ts";
import type { Env } from "./env.ts";
import { indexesOf } from "./indexes.ts";
import { askShard, shardName } from "./shards.ts";

/** A shard that has a match searches again, to add the label. A longer batch would lose by that. */
const MAX_DIRECT_QUERIES = 64;

type Matches = (HashMatch | null)[];

export async function findList(env: Env, name: string): Promise<ListRecord | null> {
  return (isLocal(env) && foundLists.get(name)) || catalogOf(env).find(name);
}

/** For each query, the nearest hash in any of the list's shards. */
export async function search(
  env: Env,
  list: ListRecord,
  queries: Uint8Array,
  threshold = list.threshold,
): Promise<Matches> {
  const options = { threshold, variants: list.variants === 1 };
  const isDirect = isLocal(env) && countHashes(queries) <= MAX_DIRECT_QUERIES;
  const searchShard = (_: unknown, number: number): Matches | Promise<Matches> => {
    const index = isDirect ? indexesOf(env).resident(shardName(list, number)) : undefined;
    const found = index?.nearest(queries, threshold, options);
    if (found?.every((it) => it === null)) return found;
    return askShard<Matches>(env, list, number, (shard, floor) =>
      shard.match(floor, queries, options),
    );
  };
  const answers = await Promise.all(Array.from({ length: list.shards }, searchShard));
  return answers.reduce((earlier, later) => earlier.map((best, at) => nearer(best, later[at])));
}

/** The earlier match stays unless the later is strictly nearer. */
function nearer(earlier: HashMatch | null, later: HashMatch | null = null): HashMatch | null {
  return later && later.squared_distance < (earlier?.squared_distance ?? Infinity)
    ? later
    : earlier;
}
