import { seededRandom } from "@selvedge/testing";
import { describe, expect, it } from "vitest";
import { countHashes, hashAt, MAX_THRESHOLD, squaredLimit } from "./hash.ts";
import { IndexCache, type IndexSource } from "./index-cache.ts";
import { indexBytes, SEGMENT_HASHES, SHARD_HASHES } from "./kernel.ts";
import { loadKernel } from "./node.ts";
import { bruteForce, clusteredHashes, mixedQueries, uniformHashes } from "./samples.ts";

const random = seededRandom(6);

describe("the kernel", () => {
  it.each([
    ["uniform", uniformHashes],
    ["clustered", clusteredHashes],
  ])("equals brute force on %s hashes", (_, make) => {
    const stored = make(SEGMENT_HASHES + 777, random);
    const queries = mixedQueries(stored, 16, random);
    const index = loadKernel().createIndex();
    index.append(stored);
    const truths = Array.from({ length: 16 }, (_, at) =>
      bruteForce(stored, hashAt(queries, at), MAX_THRESHOLD),
    );
    for (const threshold of [0, 60, 220, 256, 700, MAX_THRESHOLD]) {
      const expected = truths.map((truth) =>
        truth && Math.sqrt(truth.squaredDistance) <= threshold ? truth : null,
      );
      expect(index.nearest(queries, threshold)).toEqual(expected);
    }
  });

  it("answers a batch longer than one call takes, in order", () => {
    const stored = uniformHashes(2500, random);
    const index = loadKernel().createIndex();
    index.append(stored);
    index.remove(1500);
    const positions = Array.from({ length: 2500 }, (_, at) => (at === 1500 ? null : at));
    expect(index.find(stored)).toEqual(positions);
    expect(index.nearest(stored, 220).map((found) => found?.position ?? null)).toEqual(positions);
  });

  it("refuses a partial hash, and a disposed index", () => {
    const index = loadKernel().createIndex();
    expect(() => index.append(new Uint8Array(145))).toThrow("not a whole number");
    index.dispose();
    expect(() => index.find(new Uint8Array(144))).toThrow("disposed");
  });

  it("matches at a threshold that is a reported distance, and not just below it", () => {
    for (let squared = 1; squared <= MAX_THRESHOLD ** 2; squared += 1 + (squared >> 8)) {
      expect(squaredLimit(Math.sqrt(squared))).toBe(squared);
      expect(squaredLimit(Math.sqrt(squared) - 1e-9)).toBe(squared - 1);
    }
  });
});

describe("the index cache", () => {
  function sourceOf(id: string, hashes: Uint8Array, loads: string[], revision = "a"): IndexSource {
    const load: IndexSource["load"] = (index) => {
      loads.push(id);
      index.append(hashes);
    };
    return { id, revision, length: countHashes(hashes), load };
  }

  it("evicts the least recently used, and reloads after a write that it did not see", () => {
    const cache = new IndexCache(loadKernel(), 2 * indexBytes(1));
    const [hashes, loads] = [uniformHashes(3, random), [] as string[]];
    for (const id of ["x", "y", "x", "z", "x", "y"]) cache.open(sourceOf(id, hashes, loads));
    expect(loads.splice(0)).toEqual(["x", "y", "z", "y"]);
    cache.advance("x", "b");
    for (const id of ["x", "y"]) cache.open(sourceOf(id, hashes, loads, "b"));
    expect(loads).toEqual(["y"]);
  });

  it("keeps any number of full shards within an isolate's memory", () => {
    const kernel = loadKernel();
    const cache = new IndexCache(kernel, 88 * 2 ** 20);
    const hashes = uniformHashes(SHARD_HASHES, random);
    const queries = mixedQueries(hashes, 1024, random);
    for (let shard = 0; shard < 6; shard++) {
      cache.open(sourceOf(`small ${shard}`, hashAt(hashes, 0), []));
      cache.open(sourceOf(`full ${shard}`, hashes, [])).nearest(queries, 220);
    }
    expect(kernel.memoryBytes).toBeLessThan(96 * 2 ** 20);
  });
});
