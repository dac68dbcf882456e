/** The kernel beside Cloudflare's `mmdist-short-inv-avx2`, on that program's own data. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { countHashes, HASH_BYTES } from "@selvedge/hash-match";
import { loadKernel } from "@selvedge/hash-match/node";
import { cpuMs, cpuMsOf, interleave } from "../measure.ts";
import { figure, section, target } from "../report.ts";
import { THRESHOLD } from "./workload.ts";

const ROUNDS = 7;

/** `program` is the binary, in the folder that holds its `database.txt` and `test-vector.txt`. */
export async function benchMmdist(program: string): Promise<void> {
  section("Hash kernel beside mmdist-short-inv-avx2: its data, CPU time per query");
  const folder = dirname(program);
  const read = (name: string) => readFileSync(join(folder, name), "latin1");
  const bytesOf = (lines: string) => Buffer.from(lines.replaceAll("\n", ""), "hex");
  const lines = read("test-vector.txt");
  const queries = bytesOf(lines);
  const count = countHashes(queries);
  const index = loadKernel().createIndex();
  index.append(bytesOf(read("database.txt")));

  const inBatches = (size: number) =>
    Array.from({ length: count / size }, (_, at) =>
      index.nearest(
        queries.subarray(at * size * HASH_BYTES, (at + 1) * size * HASH_BYTES),
        THRESHOLD,
      ),
    ).flat();
  const answers = inBatches(6);
  assert.deepEqual(inBatches(1), answers);

  const native = spawn(resolve(program), [String(THRESHOLD ** 2)], { cwd: folder });
  const printed = text(native.stdout);
  await untilIdle(native.pid);
  const askNative = async () => {
    await new Promise((written) => native.stdin.write(lines, written));
    await untilIdle(native.pid);
  };
  const ms = await interleave(ROUNDS, {
    native: () => cpuMsOf(askNative, native.pid),
    six: () => cpuMsOf(() => inBatches(6)),
    one: () => cpuMsOf(() => inBatches(1)),
  });
  native.stdin.end();
  const expected = answers.map(
    (it) => `sq_dist=${it?.squaredDistance ?? -1} idx=${it?.position ?? -1}\n`,
  );
  assert.ok((await printed) === expected.join("").repeat(ROUNDS), "The answers differ");

  figure("the native program, in batches of six", ms.native / count, "ms");
  figure("in batches of six", ms.six / count, "ms");
  figure("one at a time", ms.one / count, "ms");
  target("in batches of six, faster than that program", ms.native / ms.six, { atLeast: 3 });
  target("one at a time, faster than that program", ms.native / ms.one, { atLeast: 2 });
}

/** The program buffers its answers, so only its sleep shows that it has found them all. */
async function untilIdle(pid: number | undefined): Promise<void> {
  const isAsleep = () => /\) S /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  for (let before = -1; before !== cpuMs(pid) || !isAsleep(); await sleep(50)) before = cpuMs(pid);
}
