import { seededRandom } from "@selvedge/testing";
import { expect, test } from "vitest";
import { boundingLevels, differenceOf, MIN_VIEWS } from "./experiment.ts";

test.each([
  [MIN_VIEWS, MIN_VIEWS],
  [50, 450],
  [500, 500],
])("with %i and %i views, the interval holds the true difference 95 times in 100", (on, off) => {
  const random = seededRandom(on);
  /** Exponential times, whose 75th percentile is `mean * ln 4`. */
  function estimate(views, mean) {
    const times = Float64Array.from({ length: views }, () => -mean * Math.log(1 - random())).sort();
    const at = (level) => times[Math.ceil(level * views) - 1];
    const [low, high] = boundingLevels(views).map(at);
    return { value: at(0.75), low, high };
  }
  const truth = (1000 - 1500) * Math.log(4);
  const intervals = Array.from({ length: 2000 }, () =>
    differenceOf(estimate(on, 1000), estimate(off, 1500)),
  );
  const coverage = intervals.filter(({ low, high }) => low <= truth && truth <= high).length / 2000;
  expect(coverage).toBeGreaterThan(0.935);
  expect(coverage).toBeLessThan(0.985);
});
