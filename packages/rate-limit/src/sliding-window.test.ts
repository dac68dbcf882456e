import { seededRandom } from "@selvedge/testing";
import { describe, expect, it } from "vitest";
import { SlidingWindow } from "./sliding-window.ts";

const PERIOD = 60_000;
/** The start of a period, at a realistic distance from the epoch. */
const START = 30_000_000 * PERIOD;

function windowOf(times: readonly number[]): SlidingWindow {
  const window = new SlidingWindow(PERIOD);
  for (const time of times) window.add(time, 1);
  return window;
}

const exactCount = (times: readonly number[], now: number) =>
  times.filter((time) => time > now - PERIOD).length;

function randomHits(random: () => number): number[] {
  const span = random() * 2 * PERIOD;
  const from = START + random() * PERIOD;
  return Array.from({ length: 1 + Math.floor(random() * 40) }, () =>
    Math.floor(from + random() * span),
  ).sort((a, b) => a - b);
}

describe("SlidingWindow", () => {
  it("is previous × remaining share + current for steady traffic", () => {
    const previous = Array.from({ length: 40 }, (_, hit) => START + 750 + hit * 1500);
    const current = Array.from({ length: 18 }, (_, hit) => START + PERIOD + hit * 800);
    expect(windowOf([...previous, ...current]).estimate(START + 1.25 * PERIOD)).toBe(30 + 18);
  });

  it.each([0, 30_000, 59_000])("holds a burst at %i ms for exactly one period", (offset) => {
    const window = windowOf(Array.from({ length: 50 }, (_, hit) => START + offset + hit));
    expect(window.estimate(START + offset + PERIOD - 1)).toBe(50);
    expect(window.estimate(START + offset + PERIOD + 49)).toBe(0);
  });

  it("is off from an exact log by less than the previous period's count", () => {
    const random = seededRandom(1);
    for (let round = 0; round < 2000; round++) {
      const times = randomHits(random);
      const now = Math.max(...times) + Math.floor(random() * 1.2 * PERIOD);
      const window = windowOf(times);
      const error = Math.abs(window.estimate(now) - exactCount(times, now));
      expect(error).toBeLessThanOrEqual(Math.max(0, window.state.previous.count - 2));
    }
  });

  it("names the moment at which the estimate falls to a level", () => {
    const random = seededRandom(2);
    for (let round = 0; round < 2000; round++) {
      const times = randomHits(random);
      const now = Math.max(...times);
      const level = Math.floor(random() * windowOf(times).estimate(now));
      const moment = windowOf(times).fallsTo(level, now);
      expect(windowOf(times).estimate(moment + 1)).toBeLessThanOrEqual(level);
      expect(windowOf(times).estimate(Math.max(now, moment - 2))).toBeGreaterThan(level);
    }
  });

  it("gives the same counts when hits are split between windows and merged", () => {
    const random = seededRandom(3);
    for (let round = 0; round < 500; round++) {
      const times = randomHits(random);
      const merged = windowOf(times.filter((_, hit) => hit % 3 === 0));
      merged.merge(windowOf(times.filter((_, hit) => hit % 3 !== 0)).state);
      const { index, previous, current } = windowOf(times).state;
      expect(merged.state).toEqual({
        index,
        previous: { ...previous, mean: expect.closeTo(previous.mean, 1) },
        current: { ...current, mean: expect.closeTo(current.mean, 1) },
      });
    }
  });

  it("loses nothing when the clock steps back", () => {
    expect(windowOf([START + 10, START - 10]).estimate(START - 5)).toBe(2);
  });
});
