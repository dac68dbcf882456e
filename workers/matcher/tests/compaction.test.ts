import { formatLines, hashAt, SHARD_HASHES, toHex, VARIANTS } from "@selvedge/hash-match";
import { uniformHashes } from "@selvedge/hash-match/samples";
import { seededRandom, startSelvedge } from "@selvedge/testing";
import { expect, it, onTestFinished } from "vitest";
import { shardFiles } from "./shard-files.ts";

const LIST = "Z/hash_lists/churn";
const stored = uniformHashes(SHARD_HASHES + 1, seededRandom(3));
const labels = Array.from({ length: SHARD_HASHES + 1 }, (_, at) =>
  at % 2 === 0 ? String(at) : "expired",
);

const variants = uniformHashes(VARIANTS, seededRandom(4));
/** The first entry has variants, so this many fill a shard. */
const FULL = SHARD_HASHES - VARIANTS;

const linesOf = (first: number, end: number) =>
  formatLines({
    hashes: stored.subarray(first * 144, end * 144),
    labels: labels.slice(first, end),
    variants: new Map(first === 0 ? [[0, variants]] : []),
  });

it("a list that is half removed reuses the room, and keeps its order", async () => {
  const edge = await startSelvedge({ processes: ["matcher"] });
  onTestFinished(() => edge.stop());
  await edge.api("PUT", LIST, { threshold: 100 });
  await edge.api("POST", `${LIST}/hashes`, linesOf(0, FULL));
  await edge.api("DELETE", `${LIST}/hashes`, { labels: ["expired"] });
  const more = Array.from({ length: VARIANTS }, (_, at) => String(2 * at + 2));
  await edge.api("DELETE", `${LIST}/hashes`, { labels: more });
  const [old] = shardFiles(edge);

  const add = await edge.api("POST", `${LIST}/hashes`, linesOf(FULL, FULL + 1));
  expect(add.result).toMatchObject({ added: 1 });
  await edge.restart({ crash: true });

  const count = FULL / 2 - VARIANTS + 1;
  expect((await edge.api("GET", LIST)).result).toMatchObject({ shards: 1, count, threshold: 100 });
  const hashes = [0, 1, FULL].map((at) => toHex(hashAt(stored, at)));
  expect((await edge.api("POST", `${LIST}/match`, { hashes })).result).toMatchObject([
    { label: "0" },
    null,
    { label: String(FULL) },
  ]);
  const kept = linesOf(0, 1) + linesOf(2 * VARIANTS + 1, FULL + 1).replace(/^.* expired\n/gm, "");
  // Compared apart from `expect`, which would print 30 MB on failure.
  expect((await edge.api("GET", `${LIST}/hashes`)).body === kept).toBe(true);

  const oldBytes = () => shardFiles(edge).find(({ path }) => path === old?.path)?.bytes ?? 0;
  expect(old?.bytes).toBeGreaterThan(SHARD_HASHES * 100);
  await expect.poll(oldBytes, { timeout: 60_000 }).toBeLessThan(100_000);
}, 300_000);
