import { expect, test } from "vitest";
import { RecentMap } from "./recent-map.ts";

test("keeps what is in use and forgets the rest", () => {
  const map = new RecentMap<number>(4);
  map.set("kept", -1);
  for (let index = 0; index < 100; index++) {
    map.set(String(index), index);
    expect(map.get("kept")).toBe(-1);
  }
  expect(map.get("99")).toBe(99);
  expect(map.get("95")).toBeUndefined();
});
