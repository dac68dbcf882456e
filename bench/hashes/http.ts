import assert from "node:assert/strict";
import { formatLines, HASH_BYTES, hashAt, SHARD_HASHES, toHex } from "@selvedge/hash-match";
import { syntheticPicture, uniformHashes } from "@selvedge/hash-match/samples";
import { seededRandom, startSelvedge, type TestSelvedge } from "@selvedge/testing";
import sharp from "sharp";
import { cpuMsOf, interleave, repeat } from "../measure.ts";
import { figure, section, target } from "../report.ts";
import { BATCH, MILLION, makeWorkload, THRESHOLD } from "./workload.ts";

const LINES_PER_REQUEST = 100_000;
/** Requests in each timing of a single one. */
const REQUESTS = 100;
/** The decoder's process is left out. */
const PROCESSES = ["edge", "api", "matcher"] as const;

export async function benchHttp(withTenMillion: boolean): Promise<void> {
  section("Hash lists through HTTP: 1M stored, CPU time of all Workers");
  const { stored, queries, index, answers } = makeWorkload();
  const hashes = answers.map((_, at) => toHex(hashAt(queries, at)));
  const expected = answers.map((found) => found && String(found.position));
  const edge = await startSelvedge({
    processes: ["matcher", "images"],
    config: { hash_lists: { memory_mb: 3000 } },
  });
  const cost = (work: () => Promise<unknown>) => costOf(edge, work);
  const match = (list: string, count = BATCH) =>
    cost(async () => {
      const body = { hashes: hashes.slice(0, count) };
      const { result } = await edge.api("POST", `Z/hash_lists/${list}/match`, body);
      const labels = result.map((found: { label: string } | null) => found?.label ?? null);
      assert.deepEqual(labels, expected.slice(0, count));
    });

  try {
    figure("import, with labels", (await cost(() => add(edge, "million", stored, 0))) / 1000, "s");
    const ms = await interleave(9, {
      http: () => match("million"),
      kernel: () => cpuMsOf(() => index.nearest(queries, THRESHOLD)),
    });
    figure("per query, in batches", ms.http / BATCH, "ms");
    target("share of the kernel's rate", ms.kernel / ms.http, { atLeast: 0.5 });
    await benchRequests(edge, hashes, expected);

    await edge.restart();
    const { shards } = (await edge.api("GET", "Z/hash_lists/million")).result;
    const coldMs = await match("million", 1);
    figure(`first query after a restart, ${shards} shards`, coldMs, "ms");
    figure("cold load of a full shard", (coldMs * SHARD_HASHES) / MILLION, "ms");

    if (!withTenMillion) return;
    const random = seededRandom(10);
    for (let million = 0; million < 10; million++) {
      await add(edge, "ten", million ? uniformHashes(MILLION, random) : stored, million * MILLION);
    }
    const growth = await interleave(7, { one: () => match("million"), ten: () => match("ten") });
    target("time for 10M over time for 1M", growth.ten / growth.one, { atMost: 10 });
  } finally {
    await edge.stop();
  }
}

function costOf(edge: TestSelvedge, work: () => Promise<unknown>): Promise<number> {
  return cpuMsOf(work, ...PROCESSES.map((name) => edge.processes[name].pid));
}

/** Even queries match and odd ones miss. The picture misses too, which is its slowest case. */
async function benchRequests(edge: TestSelvedge, hashes: string[], labels: (string | null)[]) {
  const raw = { width: 320, height: 240, channels: 1 } as const;
  const image = await sharp(syntheticPicture(320, 240, seededRandom(1)), { raw })
    .jpeg()
    .toBuffer();
  await edge.api("PUT", "Z/hash_lists/scratch", {});
  const { hash } = (await edge.api("POST", "Z/hash_lists/scratch/images", image)).result;

  const each = async (request: (at: number) => Promise<unknown>) =>
    (await costOf(edge, () => repeat(REQUESTS, 1, request))) / REQUESTS;
  const match = async (body: unknown, label: string | null = null) => {
    const { result } = await edge.api("POST", "Z/hash_lists/million/match", body);
    assert.equal(result[0]?.label ?? null, label);
  };
  const ms = await interleave(7, {
    floor: () => each(() => edge.api("GET", "/zones")),
    hit: () => each((at) => match({ hashes: [hashes[2 * at]] }, labels[2 * at])),
    miss: () => each((at) => match({ hashes: [hashes[2 * at + 1]] })),
    plain: () => each(() => match({ hashes: [hash] })),
    picture: () => each(() => match(image)),
  });
  figure("a request that the API answers by itself", ms.floor, "ms");
  target("a request with one query that misses", ms.miss, { atMost: 1.6 }, "ms");
  target("a request with one query that matches", ms.hit, { atMost: 1.6 }, "ms");
  figure("a request with a picture, decoding aside", ms.picture, "ms");
  target("that, over a request with the picture's one hash", ms.picture / ms.plain, { atMost: 3 });
}

/** Adds hashes, each labelled with its position. */
async function add(edge: TestSelvedge, list: string, all: Uint8Array, offset: number) {
  await edge.api("PUT", `Z/hash_lists/${list}`, {});
  for (let first = 0; first * HASH_BYTES < all.length; first += LINES_PER_REQUEST) {
    const hashes = all.subarray(first * HASH_BYTES, (first + LINES_PER_REQUEST) * HASH_BYTES);
    const labels = Array.from({ length: LINES_PER_REQUEST }, (_, at) =>
      String(offset + first + at),
    );
    const reply = await edge.api(
      "POST",
      `Z/hash_lists/${list}/hashes`,
      formatLines({ hashes, labels }),
    );
    assert.equal(reply.result.added, LINES_PER_REQUEST);
  }
}
