import { afterEach, beforeEach, expect, test, vi } from "vitest";
import {
  type EventBatch,
  FLUSH_DELAY_MS,
  MAX_BATCH_EVENTS,
  MAX_BUFFERED_EVENTS,
  Recorder,
} from "./recorder.ts";

beforeEach(() => {
  vi.useFakeTimers();
  vi.spyOn(console, "warn").mockImplementation(() => {});
});
afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

function setUp() {
  const stored = new Map<string, number>();
  const sink = {
    fault: "none" as "none" | "down" | "reply lost" | "silent",
    async ingest({ id, events }: EventBatch) {
      if (sink.fault === "silent") await new Promise(() => {});
      if (sink.fault !== "down" && !stored.has(id)) stored.set(id, events.length);
      if (sink.fault !== "none") throw new Error(sink.fault);
    },
  };
  const recorder = new Recorder();
  const ctx = { waitUntil: vi.fn() };
  const record = (count: number) => {
    for (let i = 0; i < count; i++) recorder.record(sink, ctx, "http", { time: Date.now() });
  };
  return { sink, ctx, recorder, record, batches: () => [...stored.values()] };
}

test("one request sends for all, in batches of a bounded size", async () => {
  const { record, ctx, batches } = setUp();
  record(MAX_BATCH_EVENTS + 1);
  expect(batches()).toEqual([]);
  await vi.advanceTimersByTimeAsync(FLUSH_DELAY_MS);
  expect(batches()).toEqual([MAX_BATCH_EVENTS, 1]);
  expect(ctx.waitUntil).toHaveBeenCalledTimes(1);
});

test("a batch whose reply was lost goes again unchanged", async () => {
  const { record, sink, batches } = setUp();
  sink.fault = "reply lost";
  record(3);
  await vi.advanceTimersByTimeAsync(FLUSH_DELAY_MS);
  record(2);
  sink.fault = "none";
  await vi.advanceTimersByTimeAsync(2000);
  expect(batches()).toEqual([3, 2]);
});

test.each(["down", "silent"] as const)(
  "a later request takes over after the sink was %s for long",
  async (fault) => {
    const { record, sink, batches } = setUp();
    sink.fault = fault;
    record(3);
    await vi.advanceTimersByTimeAsync(60_000);
    sink.fault = "none";
    record(1);
    await vi.advanceTimersByTimeAsync(FLUSH_DELAY_MS);
    expect(batches()).toEqual([3, 1]);
  },
);

test("past its buffer it drops events, and logs how many", async () => {
  const error = vi.spyOn(console, "error").mockImplementation(() => {});
  const { record, recorder, sink, batches } = setUp();
  record(MAX_BUFFERED_EVENTS + 1);
  await recorder.drain(sink);
  expect(batches().reduce((a, b) => a + b)).toBe(MAX_BUFFERED_EVENTS);
  expect(JSON.parse(error.mock.calls[0]?.[0])).toMatchObject({
    event: "analytics.events_dropped",
    count: 1,
  });
});

test("a batch of the longest text that visitors can send fits in one RPC", async () => {
  const recorder = new Recorder();
  const ingest = vi.fn();
  const long = "語".repeat(16_000);
  for (let i = 0; i < MAX_BATCH_EVENTS; i++) {
    recorder.record({ ingest }, { waitUntil() {} }, "http", {
      time: 0,
      path: long,
      userAgent: long,
      queryNames: long,
      refererHost: long,
    });
  }
  await recorder.drain({ ingest });
  expect(Buffer.byteLength(JSON.stringify(ingest.mock.calls))).toBeLessThan(32 * 2 ** 20);
});
