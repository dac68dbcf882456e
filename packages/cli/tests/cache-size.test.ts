import { join } from "node:path";
import { startOrigin, startSelvedge } from "@selvedge/testing";
import { expect, onTestFinished, test } from "vitest";
import { trimCache } from "../src/runtime/cache-size.ts";

test("trimming evicts the oldest entries, which are then fetched again whole", async () => {
  const body = "x".repeat(1_000_000);
  const origin = await startOrigin((_, res) =>
    res.setHeader("cache-control", "max-age=600").end(body),
  );
  const edge = await startSelvedge({ origin: origin.url, processes: [] });
  onTestFinished(() => Promise.all([edge.stop(), origin.close()]));
  const visit = async (path) => {
    const response = await fetch(edge.url + path);
    expect(await response.text()).toHaveLength(body.length);
    return response.headers.get("cf-cache-status");
  };
  for (const path of ["/old", "/new"]) {
    await expect.poll(() => visit(path)).toBe("HIT");
    // A restart leaves only what is on disk.
    await edge.restart();
  }

  await trimCache(1_500_000, join(edge.dataFolder, "cache"));
  expect([await visit("/new"), await visit("/old")]).toEqual(["HIT", "MISS"]);
});
