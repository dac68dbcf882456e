import { execFileSync } from "node:child_process";
import { startOrigin, temporaryFolder } from "@selvedge/testing";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { ROOT, WORKER_NAMES } from "../src/workers.ts";
import { WRANGLER, wranglerDev, wranglerEnv } from "./wrangler-dev.ts";

const scratch = temporaryFolder();
afterAll(scratch.remove);

const CONFIGS = WORKER_NAMES.toReversed().map((worker) =>
  worker === "gateway" ? "wrangler.toml" : `workers/${worker}/wrangler.toml`,
);
const env = wranglerEnv(scratch.path);

test.each(CONFIGS)("wrangler deploy bundles %s from its source", (config) => {
  const args = [WRANGLER, "deploy", "--dry-run", "--config", config];
  expect(execFileSync("node", args, { cwd: ROOT, env, encoding: "utf8" })).toContain(
    "Total Upload",
  );
});

test("wrangler dev runs them together", async () => {
  const origin = await startOrigin((_, res) => res.end("from the origin"));
  onTestFinished(origin.close);
  const configs = CONFIGS.flatMap((config) => ["--config", config]);
  const url = await wranglerDev(ROOT, scratch.path, ["--var", `ORIGIN:${origin.url}`, ...configs]);
  const health = async () => (await fetch(`${url}/_edge/health`)).text();
  await expect.poll(health, { timeout: 60_000 }).toContain('"healthy":true');
  expect(await (await fetch(url)).text()).toBe("from the origin");
});
