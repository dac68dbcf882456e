import { expect, test } from "vitest";
import { rate } from "./ratings.ts";

// 49 Mbit/s and 28 ms, with 4 ms of jitter and 70 ms more under load.
const SCORES = {
  streaming: { points: 15, classificationName: "poor" },
  gaming: { points: 5, classificationName: "poor" },
  rtc: { points: 15, classificationName: "average" },
};

test("a link is not marked down for loss that nobody measured", () => {
  expect(rate(SCORES, false)).toEqual({ streaming: "average", gaming: "average", calls: "good" });
});

test("the library's grades stand when loss was measured, or nothing was scored", () => {
  expect(rate(SCORES, true)).toEqual({ streaming: "poor", gaming: "poor", calls: "average" });
  expect(rate({ rtc: { points: 0, classificationName: "bad" } }, false)).toEqual({ calls: "bad" });
});
