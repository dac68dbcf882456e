import assert from "node:assert/strict";
import { HASH_BYTES, type HashIndex, hashAt, SHARD_HASHES } from "@selvedge/hash-match";
import { loadKernel } from "@selvedge/hash-match/node";
import { clusteredHashes, uniformHashes } from "@selvedge/hash-match/samples";
import { seededRandom } from "@selvedge/testing";
import { cpuMsOf, interleave } from "../measure.ts";
import { figure, section, target } from "../report.ts";
import { usearchMs } from "./usearch.ts";
import { BATCH, MILLION, makeWorkload, THRESHOLD, type Workload } from "./workload.ts";

export async function benchKernel(): Promise<void> {
  section("Hash kernel: 1M random hashes, threshold 220, CPU time per query");
  const uniform = makeWorkload();
  const { single } = await timeKernel(uniform);
  const library = await usearchMs(uniform);
  figure("usearch, exact search", library, "ms");
  figure("one at a time, faster than usearch", library / single, "×");
  const some = uniform.queries.subarray(0, 50 * HASH_BYTES);
  for (const threshold of [400, 800, 3060]) {
    const ms = await cpuMsOf(() => uniform.index.nearest(some, threshold));
    figure(`in batches, threshold ${threshold}`, ms / 50, "ms");
  }

  section("The same, on 1M clustered hashes");
  await timeKernel(makeWorkload(clusteredHashes));

  section("Shard-sized indexes, as a list is kept");
  await benchGrowth(uniform);
}

async function timeKernel({ index, queries, answers }: Workload) {
  const oneByOne = () => answers.flatMap((_, at) => index.nearest(hashAt(queries, at), THRESHOLD));
  assert.deepEqual(oneByOne(), answers);
  const ms = await interleave(5, {
    single: async () => (await cpuMsOf(oneByOne)) / BATCH,
    batch: async () => (await cpuMsOf(() => index.nearest(queries, THRESHOLD))) / BATCH,
  });
  figure("one at a time", ms.single, "ms");
  figure(`in batches of ${BATCH}`, ms.batch, "ms");
  return ms;
}

/** Appends `stored`, then random hashes up to `count`, in shards that share one kernel. */
function makeShards(stored: Uint8Array, count: number) {
  const [kernel, random] = [loadKernel(), seededRandom(10)];
  const shards: HashIndex[] = [];
  for (let first = 0; first < count; first += SHARD_HASHES) {
    const length = Math.min(SHARD_HASHES, count - first);
    const shard = kernel.createIndex();
    shard.append(stored.subarray(first * HASH_BYTES, (first + length) * HASH_BYTES));
    shard.append(uniformHashes(length - shard.length, random));
    // The first search sorts the rows.
    shard.nearest(hashAt(stored, 0), 0);
    shards.push(shard);
  }
  return { kernel, shards };
}

async function benchGrowth({ stored, queries }: Workload): Promise<void> {
  const [small, large] = [makeShards(stored, MILLION), makeShards(stored, 10 * MILLION)];
  const ms = { small: 0, large: 0 };
  let found = 0;
  const scan = (shard: HashIndex | undefined) =>
    cpuMsOf(() => {
      found += shard?.nearest(queries, THRESHOLD).filter(Boolean).length ?? 0;
    });
  // The ratio is near its bound by nature, so the two lists take turns shard by shard, and each
  // meets the same noise: every scan of the long list is matched by several of the short one.
  const turns = large.shards.length * small.shards.length;
  for (let turn = 0; turn < turns; turn++) {
    ms.small += (await scan(small.shards[turn % small.shards.length])) / large.shards.length;
    ms.large += (await scan(large.shards[turn % large.shards.length])) / small.shards.length;
  }
  assert.equal(found, ((large.shards.length + small.shards.length) * BATCH) / 2);
  figure("per query, 1M", ms.small / BATCH, "ms");
  figure("per query, 10M", ms.large / BATCH, "ms");
  target("time for 10M over time for 1M", ms.large / ms.small, { atMost: 10 });
  const [smallBytes, largeBytes] = [small.kernel.memoryBytes, large.kernel.memoryBytes];
  target("WebAssembly memory per hash, 1M", smallBytes / MILLION, { atMost: 200 }, "bytes");
  target("memory for 10M over memory for 1M", largeBytes / smallBytes, { atMost: 10 });
}
