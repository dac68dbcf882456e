import assert from "node:assert/strict";
import { hashAt, type Nearest } from "@selvedge/hash-match";
import { loadKernel } from "@selvedge/hash-match/node";
import { bruteForce, mixedQueries, uniformHashes } from "@selvedge/hash-match/samples";
import { seededRandom } from "@selvedge/testing";

export const MILLION = 1_000_000;
export const THRESHOLD = 220;
export const BATCH = 1000;

export type Workload = ReturnType<typeof makeWorkload>;

/** A million hashes in one index, a batch of queries of which half match, and their answers. */
export function makeWorkload(makeHashes = uniformHashes) {
  const random = seededRandom(144);
  const stored = makeHashes(MILLION, random);
  const queries = mixedQueries(stored, BATCH, random);
  const index = loadKernel().createIndex(MILLION);
  index.append(stored);

  const answers: (Nearest | null)[] = index.nearest(queries, THRESHOLD);
  for (const at of [0, 1]) {
    assert.deepEqual(answers[at], bruteForce(stored, hashAt(queries, at), THRESHOLD));
  }
  assert.equal(answers.filter(Boolean).length, BATCH / 2);
  return { stored, queries, index, answers };
}
