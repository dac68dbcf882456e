import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { JobQueue } from "./queue.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** A queue whose jobs end when the test says so. */
function setUp() {
  const queue = new JobQueue({ capacity: 10, length: 2, waitMs: 1000, leaseMs: 5000 });
  const started: string[] = [];
  async function add(name: string, bytes: number) {
    const { promise, resolve, reject } = Promise.withResolvers<string>();
    const outcome = queue
      .run(bytes, () => {
        started.push(name);
        return promise;
      })
      .catch((error: Error) => error.message);
    await vi.advanceTimersByTimeAsync(0);
    const end = async (error?: Error) => {
      if (error) reject(error);
      else resolve(name);
      await vi.advanceTimersByTimeAsync(0);
    };
    return { outcome, end };
  }
  return { started, add };
}

it("admits jobs while they fit, and a large one alone, in order", async () => {
  const { started, add } = setUp();
  const [first, second, large] = [await add("a", 4), await add("b", 6), await add("large", 99)];
  await add("c", 1);
  await first.end();
  expect(started).toEqual(["a", "b"]);
  await second.end(new Error("failed"));
  expect(started).toEqual(["a", "b", "large"]);
  await large.end();
  expect(started).toEqual(["a", "b", "large", "c"]);
  expect([await first.outcome, await second.outcome]).toEqual(["a", "failed"]);
});

it("refuses at once when too many wait", async () => {
  const { add } = setUp();
  for (const name of ["running", "waiting", "last in line"]) await add(name, 10);
  expect(await (await add("one more", 1)).outcome).toMatch(/Too many/);
});

it("gives up on a job that has waited too long, and lets the next one by", async () => {
  const { started, add } = setUp();
  await add("running", 5);
  const large = await add("large", 10);
  await vi.advanceTimersByTimeAsync(999);
  await add("small", 5);
  await vi.advanceTimersByTimeAsync(1);
  expect(await large.outcome).toMatch(/too long/);
  expect(started).toEqual(["running", "small"]);
});

it("takes back the room of a job that never ends", async () => {
  const { started, add } = setUp();
  await add("killed", 10);
  await vi.advanceTimersByTimeAsync(5000);
  await add("next", 10);
  expect(started).toEqual(["killed", "next"]);
});
