import { expect, test } from "vitest";
import { withOAuthStore } from "./store.ts";

test("what version 1 left in KV holds until it is replaced or deleted", async () => {
  const kv = new Map([
    ["grant:a:1", '{"refresh":"old"}'],
    ["token:a:1:x", "{}"],
  ]);
  const state = new Map();
  const { OAUTH_KV: store } = withOAuthStore({
    OAUTH_KV: { get: async (key) => kv.get(key) ?? null },
    API: {
      readState: async ({ holder }) => state.get(holder) ?? null,
      swapState: async ({ holder }, value) => state.set(holder, value),
    },
  });
  expect(await store.get("grant:a:1", { type: "json" })).toEqual({ refresh: "old" });
  await store.put("grant:a:1", '{"refresh":"new"}');
  expect(await store.get("grant:a:1", "json")).toEqual({ refresh: "new" });
  await store.delete("token:a:1:x");
  expect(await store.get("token:a:1:x")).toBeNull();
});
