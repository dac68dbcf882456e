import { rmSync } from "node:fs";
import { formatLines, hashAt, SHARD_HASHES, toHex, VARIANTS } from "@selvedge/hash-match";
import { bruteForce, mixedQueries, uniformHashes } from "@selvedge/hash-match/samples";
import { seededRandom, startSelvedge, type TestSelvedge } from "@selvedge/testing";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { shardFiles } from "./shard-files.ts";

const LIST = "Z/hash_lists/long";
const COUNT = SHARD_HASHES + 1000;
const LAST = COUNT - 1;

const random = seededRandom(2);
const stored = uniformHashes(COUNT, random);
// The first and the last hash are in different shards, and equally far from `between`.
const between = hashAt(stored, 0).with(0, 100);
hashAt(stored, 0).set(between.with(0, 110));
hashAt(stored, LAST).set(between.with(0, 90));

const hexAt = (position: number) => toHex(hashAt(stored, position));
const linesOf = (first: number, end: number) =>
  formatLines({
    hashes: stored.subarray(first * 144, end * 144),
    labels: Array.from({ length: end - first }, (_, at) => String(first + at)),
  });

let edge: TestSelvedge;
beforeAll(async () => {
  edge = await startSelvedge({ processes: ["matcher"] });
  await edge.api("PUT", LIST, {});
  // The odd start makes one batch straddle the two shards.
  await edge.api("POST", `${LIST}/hashes`, linesOf(0, 7));
  await edge.api("POST", `${LIST}/hashes`, linesOf(7, COUNT));
}, 240_000);
afterAll(() => edge.stop());

const match = (...hashes: string[]) => edge.api("POST", `${LIST}/match`, { hashes });
async function labelsOf(...hashes: string[]) {
  return (await match(...hashes)).result.map((found: { label: string } | null) => found?.label);
}

// Each step builds on the one before, as filling a shard takes seconds.
describe("a list of two shards", () => {
  it("answers as one brute-force scan would", async () => {
    expect((await edge.api("GET", LIST)).result).toMatchObject({ count: COUNT, shards: 2 });
    const queries = [stored, stored.subarray(SHARD_HASHES * 144)]
      .map((part) => mixedQueries(part, 2, random))
      .flatMap((pair) => [hashAt(pair, 0), hashAt(pair, 1)]);
    const truths = [...queries, between].map((query) => bruteForce(stored, query, 220));
    expect((await match(...[...queries, between].map(toHex))).result).toMatchObject(
      truths.map(
        (it) => it && { label: String(it.position), squared_distance: it.squaredDistance },
      ),
    );
  });

  it("knows a repeat in either shard, and exports in order", async () => {
    const again = await edge.api(
      "POST",
      `${LIST}/hashes`,
      linesOf(SHARD_HASHES - 5, SHARD_HASHES + 5),
    );
    expect(again.result).toMatchObject({ added: 0, duplicates: 10 });
    // Compared apart from `expect`, which would print 60 MB on failure.
    expect((await edge.api("GET", `${LIST}/hashes`)).body === linesOf(0, COUNT)).toBe(true);
  });

  it("gives variants to an entry of its full shard, and keeps it as one", async () => {
    const variants = uniformHashes(VARIANTS, random);
    const picture = {
      hashes: hashAt(stored, 3),
      labels: [null],
      variants: new Map([[0, variants]]),
    };
    const { result } = await edge.api("POST", `${LIST}/hashes`, formatLines(picture));
    expect(result).toMatchObject({ added: 0, duplicates: 1 });
    expect(await labelsOf(toHex(hashAt(variants, VARIANTS - 1)))).toEqual(["3"]);
    expect((await edge.api("GET", LIST)).result).toMatchObject({ count: COUNT, with_variants: 1 });
  });

  it("keeps acknowledged writes through a crash, with memory for one shard at a time", async () => {
    const fresh = toHex(uniformHashes(1, random));
    await edge.api("DELETE", `${LIST}/hashes`, { hashes: [hexAt(0)] });
    await edge.api("POST", `${LIST}/hashes`, `${fresh} fresh`);
    await edge.restart({ crash: true, config: { hash_lists: { memory_mb: 44 } } });

    const loads = () => edge.logs.filter((line) => line.includes("hash_shard.loaded")).length;
    const before = loads();
    for (let round = 0; round < 2; round++) {
      const labels = await labelsOf(fresh, toHex(between), hexAt(5), "0".repeat(288));
      expect(labels).toEqual(["fresh", String(LAST), "5", undefined]);
    }
    await expect.poll(loads, { timeout: 20_000 }).toBeGreaterThan(before + 2);
  });

  it("is an error, never a miss, once a shard has lost its storage", async () => {
    await edge.processes.matcher.stop();
    expect((await match(hexAt(5))).status).toBe(503);

    const [, second] = shardFiles(edge);
    for (const suffix of ["", "-wal", "-shm"]) rmSync(`${second?.path}${suffix}`, { force: true });
    await edge.restart();
    const { status, headers } = await match(hexAt(LAST));
    expect(status).toBe(503);
    const logged = () => edge.logs.find((line) => line.includes(`${headers.get("x-request-id")}`));
    await expect.poll(logged).toContain("Its storage has 0 hashes");
    expect((await edge.api("GET", `${LIST}/hashes`)).status).toBe(503);
    const add = await edge.api("POST", `${LIST}/hashes`, hexAt(LAST));
    expect([add.status, add.result]).toEqual([503, { added: 0, duplicates: 0, lines: 0 }]);
  });

  it("leaves no hashes on disk once deleted", async () => {
    await edge.api("DELETE", LIST);
    const largest = () => shardFiles(edge)[0]?.bytes ?? 0;
    await expect.poll(largest, { timeout: 30_000 }).toBeLessThan(100_000);
  });
});

it("a picture that does not fit a shard goes whole into the next", async () => {
  const list = "Z/hash_lists/pictures";
  const count = Math.ceil(SHARD_HASHES / (1 + VARIANTS));
  const variantsOf = (at: number) =>
    stored.subarray(at * 144 * VARIANTS, (at + 1) * 144 * VARIANTS);
  const labels = Array.from({ length: count }, (_, at) => String(at));
  const lines = formatLines({
    hashes: uniformHashes(count, random),
    labels,
    variants: new Map(labels.map((_, at) => [at, variantsOf(at)])),
  });
  await edge.api("PUT", list, {});
  await edge.api("POST", `${list}/hashes`, lines);
  await edge.restart();
  expect((await edge.api("GET", list)).result).toMatchObject({ count, shards: 2 });
  expect((await edge.api("GET", `${list}/hashes`)).body === lines).toBe(true);
  const hashes = [count - 2, count - 1].map((at) => toHex(variantsOf(at).subarray(-144)));
  const { result } = await edge.api("POST", `${list}/match`, {
    hashes: [...hashes, "0".repeat(288)],
  });
  expect(result).toMatchObject([{ label: labels.at(-2) }, { label: labels.at(-1) }, null]);
}, 240_000);
