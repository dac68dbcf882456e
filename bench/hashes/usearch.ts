import assert from "node:assert/strict";
import { HASH_BYTES, hashAt } from "@selvedge/hash-match";
import usearch from "usearch";
import { cpuMsOf } from "../measure.ts";
import { THRESHOLD, type Workload } from "./workload.ts";

/** It is slow and steady, so a few queries are enough. */
const QUERIES = 20;

/** CPU milliseconds per query of usearch's exact search, on one thread. */
export async function usearchMs({ stored, queries, answers }: Workload): Promise<number> {
  // It reads unsigned bytes as bits. Shifting both sides by 128 keeps every distance.
  const signed = (bytes: Uint8Array) => new Int8Array(bytes.map((byte) => byte ^ 128).buffer);
  const dataset = signed(stored);
  const ms = await cpuMsOf(() => {
    for (let at = 0; at < QUERIES; at++) {
      const { L2sq } = usearch.MetricKind;
      const { keys, distances } = usearch.exactSearch(
        dataset,
        signed(hashAt(queries, at)),
        HASH_BYTES,
        1,
        L2sq,
        1,
      );
      const isNear = Number(distances[0]) <= THRESHOLD ** 2;
      assert.equal(isNear ? Number(keys[0]) : undefined, answers[at]?.position);
    }
  });
  return ms / QUERIES;
}
