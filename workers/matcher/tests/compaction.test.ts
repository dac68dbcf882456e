import { formatLines, hashAt, SHARD_HASHES, toHex } from "@selvedge/hash-match";
import { uniformHashes } from "@selvedge/hash-match/samples";
import { seededRandom, startSelvedge } from "@selvedge/testing";
import { expect, it, onTestFinished } from "vitest";
import { shardFiles } from "./shard-files.ts";

const LIST = "Z/hash_lists/churn";
const stored = uniformHashes(SHARD_HASHES + 1, seededRandom(3));
const labels = Array.from({ length: SHARD_HASHES + 1 }, (_, at) =>
  at % 2 === 0 ? String(at) : "expired",
);

const linesOf = (first: number, end: number) =>
  formatLines({
    hashes: stored.subarray(first * 144, end * 144),
    labels: labels.slice(first, end),
  });

it("a list that is half removed reuses the room, and keeps its order", async () => {
  const edge = await startSelvedge({ processes: ["matcher"] });
  onTestFinished(() => edge.stop());
  await edge.api("PUT", LIST, { threshold: 100 });
  await edge.api("POST", `${LIST}/hashes`, linesOf(0, SHARD_HASHES));
  await edge.api("DELETE", `${LIST}/hashes`, { labels: ["expired"] });
  const [old] = shardFiles(edge);

  const add = await edge.api("POST", `${LIST}/hashes`, linesOf(SHARD_HASHES, SHARD_HASHES + 1));
  expect(add.result).toMatchObject({ added: 1 });
  await edge.restart({ crash: true });

  const count = SHARD_HASHES / 2 + 1;
  expect((await edge.api("GET", LIST)).result).toMatchObject({ shards: 1, count, threshold: 100 });
  const hashes = [0, 1, SHARD_HASHES].map((at) => toHex(hashAt(stored, at)));
  expect((await edge.api("POST", `${LIST}/match`, { hashes })).result).toMatchObject([
    { label: "0" },
    null,
    { label: String(SHARD_HASHES) },
  ]);
  const kept = linesOf(0, SHARD_HASHES + 1).replace(/^.* expired\n/gm, "");
  // Compared apart from `expect`, which would print 30 MB on failure.
  expect((await edge.api("GET", `${LIST}/hashes`)).body === kept).toBe(true);

  const oldBytes = () => shardFiles(edge).find(({ path }) => path === old?.path)?.bytes ?? 0;
  expect(old?.bytes).toBeGreaterThan(SHARD_HASHES * 100);
  await expect.poll(oldBytes, { timeout: 60_000 }).toBeLessThan(100_000);
}, 300_000);
