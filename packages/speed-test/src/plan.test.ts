import { expect, test } from "vitest";
import { MIN_TEST_BYTES, type Plan, planTest } from "./plan.ts";

const bytesOf = ({ measurements }: Plan) =>
  measurements.reduce((sum, step) => sum + ("bytes" in step ? step.bytes * step.count : 0), 0);
const typesOf = ({ measurements }: Plan) => [...new Set(measurements.map(({ type }) => type))];

test("a full test moves the 1.3 GB that the page announces", () => {
  const plan = planTest({ packetLoss: true, maxTotalBytes: Infinity });
  expect(bytesOf(plan) / 1e9).toBeCloseTo(1.3, 1);
  expect(typesOf(plan)).toEqual(["latency", "packetLoss", "download", "upload"]);
  expect(plan.shortened).toBe(false);
});

test.each([MIN_TEST_BYTES, 100e6, 1e9])(
  "a test within %i bytes still measures both ways",
  (maxTotalBytes) => {
    const plan = planTest({ packetLoss: false, maxTotalBytes });
    expect(bytesOf(plan)).toBeLessThanOrEqual(maxTotalBytes);
    expect(typesOf(plan)).toEqual(["latency", "download", "upload"]);
    expect(plan.shortened).toBe(true);
  },
);
