import { expect, test } from "vitest";
import { formatBitrate, formatBytes, formatCountry, formatMs } from "./format.ts";

test("a figure that rounds up to 1,000 moves to the next unit", () => {
  expect([0, 999, 999_499, 999_500].map(formatBytes)).toEqual(["0 B", "999 B", "999 kB", "1 MB"]);
  expect([0.04, 21.26, 999.6].map(formatMs)).toEqual(["0 ms", "21.3 ms", "1 s"]);
  expect(formatBitrate(2e12)).toBe("2,000 Gbit/s");
});

test("only country codes are given names", () => {
  expect(["NL", "T1", ""].map(formatCountry)).toEqual(["Netherlands", "T1", ""]);
});
