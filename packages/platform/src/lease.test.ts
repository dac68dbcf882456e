import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { MemoryBudget } from "./lease.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function setUp() {
  const budget = new MemoryBudget({ bytes: 10, leaseMs: 5000 });
  const started = [];
  async function add(name, bytes) {
    const lease = budget.lease();
    const outcome = lease.reserve(bytes, 1000).then((fits) => fits && started.push(name) > 0);
    await vi.advanceTimersByTimeAsync(0);
    const end = async () => {
      lease[Symbol.dispose]();
      await vi.advanceTimersByTimeAsync(0);
    };
    return { lease, outcome, end };
  }
  return { budget, started, add };
}

it("admits jobs while they fit, and a large one alone, in order", async () => {
  const { budget, started, add } = setUp();
  const [first, second, large] = [await add("a", 4), await add("b", 5), await add("large", 99)];
  const last = await add("c", 1);
  await first.end();
  expect(started).toEqual(["a", "b"]);
  await second.end();
  expect(started).toEqual(["a", "b", "large"]);
  await large.end();
  expect(started).toEqual(["a", "b", "large", "c"]);
  await last.end();
  expect([budget.used, budget.jobs]).toEqual([0, 0]);
});

it("gives up on a job that has waited too long, and lets the next one by", async () => {
  const { started, add } = setUp();
  await add("running", 5);
  const large = await add("large", 10);
  await vi.advanceTimersByTimeAsync(999);
  await add("small", 5);
  await vi.advanceTimersByTimeAsync(501);
  expect([await large.outcome, started]).toEqual([false, ["running", "small"]]);
});

it("lets the oldest job grow when all want more", async () => {
  const { add } = setUp();
  const [first, second] = [await add("a", 5), await add("b", 5)];
  expect([await second.lease.reserve(8, 0), await first.lease.reserve(8, 0)]).toEqual([
    false,
    true,
  ]);
});

it("counts memory that is only recorded, but never waits behind it", async () => {
  const { budget, started, add } = setUp();
  budget.lease().set(9);
  await add("a", 5);
  await add("b", 1);
  expect([started, budget.used]).toEqual([["a"], 14]);
});

it("takes back the room of a job that never ends", async () => {
  const { started, add } = setUp();
  await add("killed", 10);
  await vi.advanceTimersByTimeAsync(5000);
  await add("next", 10);
  expect(started).toEqual(["killed", "next"]);
});
