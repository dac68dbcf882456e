import { expect, test } from "vitest";
import { Lru } from "./lru.ts";

test("keeps what is in use and forgets the rest", () => {
  const lru = new Lru<number>(4);
  lru.set("kept", -1);
  for (let index = 0; index < 100; index++) {
    lru.set(String(index), index);
    expect(lru.get("kept")).toBe(-1);
  }
  expect(lru.get("99")).toBe(99);
  expect(lru.get("95")).toBeUndefined();
});
