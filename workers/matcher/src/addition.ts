import { type Entries, firstOccurrences, pickEntries } from "@selvedge/hash-match";
import type { Env } from "./env.ts";
import { askShard, askShards, type Layout } from "./shards.ts";

/**
 * Finds which of `entries` to append. The last shard checks its own hashes as it appends.
 *
 * An entry with variants supersedes one of the same hash that has none, and takes its label. The
 * old one is removed last, so that a failure midway never takes a picture off the list.
 */
export async function planAddition(env: Env, list: Layout, entries: Entries) {
  const full = { ...list, shards: list.shards - 1 };
  const held = await askShards(env, full, (shard, floor) => shard.holds(floor, entries.hashes));
  const superseded = await findSuperseded(env, list, entries);
  const chosen = firstOccurrences(entries.hashes).filter(
    (at) => superseded.has(at) || !held.some((it) => it[at]),
  );
  const labels = entries.labels.map((label, at) => superseded.get(at)?.label ?? label);
  return {
    fresh: pickEntries({ ...entries, labels }, chosen),
    /** Call it with how many of `fresh` found room. It gives how many entries they replaced. */
    async removeSuperseded(stored: number): Promise<number> {
      const replaced = chosen.slice(0, stored).flatMap((at) => superseded.get(at) ?? []);
      for (const [number, members] of Map.groupBy(replaced, ({ number }) => number)) {
        const positions = members.map(({ position }) => position);
        await askShard(env, list, number, (shard, floor) => shard.removeAt(floor, positions));
      }
      return replaced.length;
    },
  };
}

/** By the index of the entry that supersedes it: a stored entry's shard, position and label. */
async function findSuperseded(env: Env, list: Layout, entries: Entries) {
  const pictures = [...(entries.variants?.keys() ?? [])];
  const { hashes } = pickEntries(entries, pictures);
  const answers =
    pictures.length > 0
      ? await askShards(env, list, (shard, floor) => shard.withoutVariants(floor, hashes))
      : [];
  return new Map(
    answers.flatMap((bare, number) =>
      bare.map(({ at, position, label }) => [pictures[at], { number, position, label }] as const),
    ),
  );
}
