import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { Flight } from "./flight.ts";
import type { Lookup } from "./lookup.ts";

// Only Cloudflare ends a request without running its cleanup, so that case is played here.

const lookupFor = (key: string) =>
  ({ key, request: { headers: new Headers() }, purges: { generation: 0 } }) as Lookup;

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

async function followFor(flight: Flight, ms: number): Promise<void> {
  await vi.advanceTimersByTimeAsync(ms);
  await Promise.all([flight.next(), vi.advanceTimersByTimeAsync(1000)]);
}

it("keeps followers waiting for as long as the leader's request is alive", async () => {
  const flight = new Flight(lookupFor("alive"));
  const work = Promise.withResolvers<void>();
  const flown = flight.fly(() => work.promise);
  await followFor(flight, 60_000);
  expect([flight.arrival, Flight.under("alive")]).toEqual([undefined, [flight]]);
  work.resolve();
  await flown;
  expect([flight.ending, Flight.under("alive")]).toEqual(["complete", []]);
});

it("releases followers once the leader's heartbeat has stopped", async () => {
  const flight = new Flight(lookupFor("ended"));
  await followFor(flight, 10_000);
  expect(flight.ending).toBeUndefined();
  await followFor(flight, 5000);
  expect([flight.ending, flight.arrival, Flight.under("ended")]).toEqual(["lost", {}, []]);
});

it("sweeps away a lost flight that nobody follows", () => {
  const flight = new Flight(lookupFor("forgotten"));
  vi.advanceTimersByTime(600_000);
  new Flight(lookupFor("other")).end("complete");
  expect(flight.ending).toBe("lost");
});
