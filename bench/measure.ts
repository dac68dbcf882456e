import { readdirSync, readFileSync } from "node:fs";

// Benchmarks compare CPU time where they can, as it hardly changes with the machine's load.
// Other processes are read through /proc, so those figures need Linux.

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}

type Pid = number | undefined;

/** The CPU time that the given processes have used, over all their threads. */
export function cpuMs(...pids: Pid[]): number {
  const threads = pids.flatMap((pid) =>
    readdirSync(`/proc/${pid}/task`).map((task) => `/proc/${pid}/task/${task}/schedstat`),
  );
  return (
    threads.reduce((sum, file) => sum + Number.parseInt(readFileSync(file, "utf8"), 10), 0) / 1e6
  );
}

/** The CPU time that `work` costs the given processes, or this one if none is given. */
export async function cpuMsOf(work: () => unknown, ...pids: Pid[]): Promise<number> {
  const now = () => (pids.length > 0 ? cpuMs(...pids) : ownCpuMs());
  const before = now();
  await work();
  return now() - before;
}

function ownCpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

export function residentMb(pid: Pid): number {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  return Number(/VmRSS:\s+(\d+)/.exec(status)?.[1]) / 1024;
}

export function childrenOf(pid: Pid): number[] {
  const listed = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8");
  return listed.split(" ").filter(Boolean).map(Number);
}

/** Takes turns between contenders, so that all meet the same noise, and gives their medians. */
export async function interleave<Name extends string>(
  rounds: number,
  contenders: Record<Name, () => number | Promise<number>>,
): Promise<Record<Name, number>> {
  const runs = (Object.keys(contenders) as Name[]).map((name) => ({
    name,
    samples: [] as number[],
  }));
  for (let round = 0; round < rounds; round++) {
    for (const { name, samples } of runs) samples.push(await contenders[name]());
  }
  const medians = runs.map(({ name, samples }) => [name, median(samples)]);
  return Object.fromEntries(medians);
}

/** Runs `task` `count` times, with `concurrency` under way at once. */
export async function repeat(
  count: number,
  concurrency: number,
  task: (index: number) => Promise<unknown>,
): Promise<void> {
  let next = 0;
  const lane = async () => {
    while (next < count) await task(next++);
  };
  await Promise.all(Array.from({ length: concurrency }, lane));
}
