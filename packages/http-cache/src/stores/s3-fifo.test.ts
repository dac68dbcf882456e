import { seededRandom } from "@selvedge/testing";
import { expect, it } from "vitest";
import { S3Fifo } from "./s3-fifo.ts";

it("stays within its capacity, and reports exactly what it drops", () => {
  const random = seededRandom(1);
  const present = new Map();
  const cache = new S3Fifo(1000, (key) => expect(present.delete(key)).toBe(true));
  for (let step = 0; step < 20_000; step++) {
    const key = String(Math.floor(random() ** 2 * 200));
    const choice = random();
    if (choice < 0.5) expect(cache.get(key)).toBe(present.get(key));
    else if (choice < 0.55) expect(cache.delete(key)).toBe(present.delete(key));
    else {
      const size = 1 + Math.floor(random() * 80);
      cache.set(key, size, size);
      present.set(key, size);
    }
    expect(cache.size).toBeLessThanOrEqual(1000);
  }
  expect(cache.size).toBe(present.values().reduce((sum, size) => sum + size));
});

it("keeps what is in demand through a scan of any length", () => {
  const cache = new S3Fifo(100);
  cache.set("hot", true, 10);
  cache.get("hot");
  for (let page = 0; page < 1000; page++) cache.set(`page ${page}`, true, 10);
  expect(cache.get("hot")).toBe(true);
});
