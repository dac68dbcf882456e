import { expect, it } from "vitest";
import { placedAfter, tierPlacement } from "./tiers.ts";

it.each([
  ["starts at the nearest", [{ weur: 30, enam: 90 }], "weur"],
  ["ignores a small gain", [{ weur: 30 }, { weur: 30, eeur: 22 }, { weur: 30, eeur: 22 }], "weur"],
  [
    "ignores one bad survey",
    [{ weur: 30 }, { weur: 200, enam: 90 }, { weur: 30, enam: 90 }, { enam: 90 }],
    "weur",
  ],
  [
    "follows a lasting gain",
    [{ weur: 90 }, { weur: 90, enam: 20 }, { weur: 90, enam: 20 }],
    "enam",
  ],
  [
    "leaves a region that cannot reach the origin",
    [{ weur: 5 }, { enam: 90 }, { enam: 90 }],
    "enam",
  ],
  ["stays while the origin is down", [{ weur: 30 }, {}, {}], "weur"],
])("the upper tier %s", (_, surveys, region) => {
  const placement = surveys.reduce(
    (before, each) => placedAfter(before, each, 0),
    tierPlacement.initial,
  );
  expect(placement.region).toBe(region);
});
