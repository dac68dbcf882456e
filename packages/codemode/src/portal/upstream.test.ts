import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { sleep } from "../timing.ts";
import { Upstream } from "./upstream.ts";

const listTools = vi.fn();
vi.mock("./connection.ts", () => ({ connect: async () => ({ listTools }) }));
beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** A server that takes `ms` to list its tools, and a search that follows a pause. */
function serverTaking(ms: number) {
  listTools.mockReset().mockImplementation(() => sleep(ms).then(() => ({ tools: [] })));
  const upstream = new Upstream("docs", { url: "https://docs.invalid/mcp" });
  return async (pauseMs = 0) => {
    await vi.advanceTimersByTimeAsync(pauseMs);
    const found = upstream.toolsFor({}).then(
      () => "listed",
      (error) => error.message,
    );
    await vi.advanceTimersByTimeAsync(Math.min(ms, 3000));
    return found;
  };
}

test("a list of tools is believed for 10 s", async () => {
  const search = serverTaking(0);
  await search();
  await search(9999);
  expect(listTools).toHaveBeenCalledTimes(1);
  await search(1);
  expect(listTools).toHaveBeenCalledTimes(2);
});

test("a search waits 3 s for a server", async () => {
  expect(await serverTaking(2999)()).toBe("listed");
  expect(await serverTaking(3001)()).toBe("mcp.docs failed: no answer within 3000 ms");
});

test.each([
  [59_999, 1],
  [60_000, 2],
])("%i ms after a server hung, it has been asked %i times", async (pauseMs, times) => {
  const search = serverTaking(3001);
  await search();
  await search(pauseMs);
  expect(listTools).toHaveBeenCalledTimes(times);
});
