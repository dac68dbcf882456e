import type { HashMatch } from "@selvedge/contract/matcher";
import type { ListRecord } from "./catalog.ts";
import type { Env } from "./env.ts";
import { askShards } from "./shards.ts";

/** For each query, the nearest hash in any of the list's shards. */
export async function search(
  env: Env,
  list: ListRecord,
  queries: Uint8Array,
  threshold = list.threshold,
): Promise<(HashMatch | null)[]> {
  const options = { threshold, variants: list.variants === 1 };
  const answers = await askShards<(HashMatch | null)[]>(env, list, (shard, floor) =>
    shard.match(floor, queries, options),
  );
  return answers.reduce((earlier, later) => earlier.map((best, at) => nearer(best, later[at])));
}

/** The earlier match stays unless the later is strictly nearer. */
function nearer(earlier: HashMatch | null, later: HashMatch | null = null): HashMatch | null {
  return later && later.squared_distance < (earlier?.squared_distance ?? Infinity)
    ? later
    : earlier;
}
