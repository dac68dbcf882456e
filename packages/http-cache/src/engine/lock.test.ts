import { MemoryBudget } from "@selvedge/platform/lease";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { CacheLock } from "./lock.ts";

// Only Cloudflare ends a request without running its cleanup, so that case is played here.

let lock;
beforeEach(() => {
  vi.useFakeTimers();
  lock = new CacheLock(new MemoryBudget({ bytes: 1e6, leaseMs: 60_000 }));
});
afterEach(() => vi.useRealTimers());

async function waitFor(fill, ms): Promise<void> {
  await vi.advanceTimersByTimeAsync(ms);
  await Promise.all([fill.next(), vi.advanceTimersByTimeAsync(1000)]);
}

it("keeps others waiting for as long as the filling request is alive", async () => {
  const fill = lock.begin({ key: "a" });
  const work = Promise.withResolvers<void>();
  const ran = fill.run(() => work.promise);
  await waitFor(fill, 60_000);
  expect([fill.result, lock.fillsOf("a")]).toEqual([undefined, [fill]]);
  work.resolve();
  await ran;
  expect([fill.ending, lock.fillsOf("a")]).toEqual(["complete", []]);
});

it("releases them once its heartbeat has stopped", async () => {
  const fill = lock.begin({ key: "a" });
  await waitFor(fill, 10_000);
  expect(fill.ending).toBeUndefined();
  await waitFor(fill, 5000);
  expect([fill.ending, fill.result, lock.fillsOf("a")]).toEqual(["lost", {}, []]);
});

it("sweeps away a lost fill that nobody waits for", () => {
  const fill = lock.begin({ key: "forgotten" });
  vi.advanceTimersByTime(600_000);
  lock.begin({ key: "other" }).end("complete");
  expect(fill.ending).toBe("lost");
});
