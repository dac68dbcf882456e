import { MemoryBudget } from "@selvedge/platform/lease";
import { expect, it } from "vitest";
import { MIN_SPOOL_BYTES, SPOOL_BYTES, Spool } from "./spool.ts";

const CHUNK = new Uint8Array(64 * 1024);

function budgetOf(used: number) {
  const budget = new MemoryBudget({ bytes: 8 * SPOOL_BYTES, leaseMs: 60_000 });
  budget.lease().set(used);
  return budget;
}

/** Writes until the spool wants the writer to wait, or until `limit`. */
function fill(spool: Spool, limit = 4 * SPOOL_BYTES): number {
  while (spool.size < limit && spool.makeRoom()) spool.write(CHUNK);
  return spool.size;
}

it("gives each reader the bytes from its own offset, as they arrive", () => {
  const spool = new Spool(budgetOf(0));
  const [first, ranged] = [spool.attach(0), spool.attach(2)];
  expect(spool.read(first)).toBe("wait");
  spool.write(Uint8Array.of(1, 2, 3));
  expect([spool.read(first), spool.read(ranged)]).toEqual([
    Uint8Array.of(1, 2, 3),
    Uint8Array.of(3),
  ]);
  spool.close("end");
  expect(spool.read(first)).toBe("end");
});

it("reads only so far ahead of a lone reader, and drops nothing that it needs", () => {
  const spool = new Spool(budgetOf(0));
  const cursor = spool.attach(0);
  expect(fill(spool)).toBe(SPOOL_BYTES + CHUNK.length);
  expect(spool.read(cursor)).toHaveLength(CHUNK.length);
  expect(fill(spool)).toBe(SPOOL_BYTES + 2 * CHUNK.length);
});

it("leaves a stalled reader behind rather than hold up a faster one", () => {
  const budget = budgetOf(0);
  const spool = new Spool(budget);
  const [stalled, fast] = [spool.attach(0), spool.attach(0)];
  while (spool.size < 3 * SPOOL_BYTES) {
    expect(spool.makeRoom()).toBe(true);
    spool.write(CHUNK);
    spool.read(fast);
  }
  expect(budget.used).toBeLessThanOrEqual(SPOOL_BYTES + CHUNK.length);
  expect([spool.read(stalled), spool.isWhole]).toEqual(["behind", false]);
});

it("holds less when the isolate's budget is spent", () => {
  const spool = new Spool(budgetOf(4 * SPOOL_BYTES));
  spool.attach(0);
  expect(fill(spool)).toBe(MIN_SPOOL_BYTES + CHUNK.length);
});

it("returns its bytes to the budget once retired and read, or failed", () => {
  const budget = budgetOf(0);
  const [ended, failed] = [new Spool(budget), new Spool(budget)];
  const [reader, stranded] = [ended.attach(0), failed.attach(0)];
  ended.write(CHUNK);
  failed.write(CHUNK);
  ended.close("end");
  ended.retire();
  failed.retire();
  expect([budget.used, failed.read(stranded)]).toEqual([CHUNK.length, "behind"]);
  ended.detach(reader);
  expect(budget.used).toBe(0);
});
