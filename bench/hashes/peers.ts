import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "@selvedge/cli/workers";
import { HASH_BYTES, hashAt } from "@selvedge/hash-match";
import { temporaryFolder } from "@selvedge/testing";
import usearch from "usearch";
import { cpuMsOf } from "../measure.ts";
import { THRESHOLD, type Workload } from "./workload.ts";

/** The peers are slow and steady, so a few queries are enough. */
const QUERIES = 20;

/** CPU milliseconds per query of the plain scan, built natively. */
export async function nativeScanMs({ stored, queries, answers }: Workload): Promise<number> {
  const folder = temporaryFolder();
  const files = [stored, queries.subarray(0, QUERIES * HASH_BYTES)].map((bytes, at) => {
    const path = join(folder.path, String(at));
    writeFileSync(path, bytes);
    return path;
  });
  const cargo = "run --quiet --release --package selvedge-hash-match --example native-scan --";
  const output = execFileSync("cargo", [...cargo.split(" "), ...files, String(THRESHOLD ** 2)], {
    cwd: join(ROOT, "wasm"),
    encoding: "utf8",
  });
  await folder.remove();
  const { ms, positions }: { ms: number; positions: number[] } = JSON.parse(output);
  assert.deepEqual(
    positions,
    answers.slice(0, QUERIES).map((found) => found?.position ?? -1),
  );
  return ms / QUERIES;
}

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
