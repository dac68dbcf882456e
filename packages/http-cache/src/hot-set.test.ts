import { expect, it } from "vitest";
import { HOT_MS, HOT_SET_BYTES, HotSet } from "./hot-set.ts";

it("holds what is asked for twice, until the second is over", () => {
  const set = new HotSet<string>();
  expect(set.touch("a", 0).isHot).toBe(false);
  set.keep(set.touch("a", 1), "value", 5);
  expect(set.touch("a", HOT_MS - 1)).toEqual({ isHot: true, value: "value" });
  expect(set.touch("a", HOT_MS)).toEqual({ isHot: false });
});

it("drops a value that was being read while its key changed", () => {
  const set = new HotSet<string>();
  const slot = set.touch("a", 0);
  set.forget("a");
  set.keep(slot, "old", 3);
  expect(set.touch("a", 1).value).toBeUndefined();
});

it.each([
  [HOT_SET_BYTES - 1, "value"],
  [HOT_SET_BYTES, undefined],
])("with a value of %d bytes holds %j", (bytes, expected) => {
  const set = new HotSet<string>();
  set.keep(set.touch("a", 0), "value", bytes);
  expect(set.touch("a", 0).value).toBe(expected);
});
