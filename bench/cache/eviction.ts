import { S3Fifo } from "@selvedge/http-cache/s3-fifo";
import { seededRandom } from "@selvedge/testing";
import { figure, section, target } from "../report.ts";

const FILES = 50_000;
const REQUESTS = 500_000;
const CRAWLER_SHARE = 0.3;

type Trace = { name: string; size: number }[];

/** Visitors follow Zipf's law, and their favourites drift. A crawler asks for each file in turn. */
function traceOf(seed: number): Trace {
  const random = seededRandom(seed);
  const files = Array.from({ length: FILES }, (_, file) => ({
    name: String(file),
    size: Math.ceil(4096 * 100 ** (random() ** 2)),
  }));
  let crawled = 0;
  return Array.from({ length: REQUESTS }, (_, step) => {
    const rank = Math.floor(FILES ** random()) + 100 * Math.floor(step / 25_000);
    return files[(random() < CRAWLER_SHARE ? crawled++ : rank) % FILES] as Trace[number];
  });
}

function hitsOfLru(trace: Trace, capacity: number): number {
  const sizes = new Map<string, number>();
  const oldest = sizes.entries();
  let [hits, used] = [0, 0];
  for (const { name, size } of trace) {
    if (sizes.delete(name)) hits++;
    else used += size;
    sizes.set(name, size);
    while (used > capacity) {
      const [name, size] = oldest.next().value as [string, number];
      sizes.delete(name);
      used -= size;
    }
  }
  return hits;
}

function hitsOfStore(trace: Trace, capacity: number): number {
  const cache = new S3Fifo<true>(capacity);
  return trace.filter(({ name, size }) => cache.get(name) ?? cache.set(name, true, size)).length;
}

export function measureEviction(): void {
  section("Hit ratio of the store's eviction on a seeded trace with a crawler");
  const trace = traceOf(1);
  for (const megabytes of [10, 100, 1000]) {
    const [own, lru] = [hitsOfStore(trace, megabytes * 1e6), hitsOfLru(trace, megabytes * 1e6)];
    figure(`${megabytes} MB`, (100 * own) / REQUESTS, "%");
    target(`${megabytes} MB, against LRU`, own / lru, { atLeast: 1 });
  }
}
