import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { startOrigin, temporaryFolder } from "@selvedge/testing";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { ROOT, WORKER_NAMES } from "../src/workers.ts";

const scratch = temporaryFolder();
afterAll(scratch.remove);

const WRANGLER = join(ROOT, "node_modules/wrangler/bin/wrangler.js");
const CONFIGS = WORKER_NAMES.toReversed().map((worker) =>
  worker === "gateway" ? "wrangler.toml" : `workers/${worker}/wrangler.toml`,
);
const env = {
  ...process.env,
  WRANGLER_SEND_METRICS: "false",
  WRANGLER_HIDE_BANNER: "true",
  WRANGLER_LOG_PATH: scratch.path,
  WRANGLER_REGISTRY_PATH: join(scratch.path, "registry"),
  CLOUDFLARE_CF_FETCH_ENABLED: "false",
};

test.each(CONFIGS)("wrangler deploy bundles %s from its source", (config) => {
  const args = [WRANGLER, "deploy", "--dry-run", "--config", config];
  expect(execFileSync("node", args, { cwd: ROOT, env, encoding: "utf8" })).toContain(
    "Total Upload",
  );
});

test("wrangler dev runs them together", async () => {
  const origin = await startOrigin((_, res) => res.end("from the origin"));
  onTestFinished(origin.close);
  const args = [
    ...[WRANGLER, "dev", "--ip", "127.0.0.1", "--port", "0", "--persist-to", scratch.path],
    ...["--var", `ORIGIN:${origin.url}`, ...CONFIGS.flatMap((config) => ["--config", config])],
  ];
  const dev = spawn("node", args, { cwd: ROOT, env, detached: true });
  onTestFinished(() => process.kill(-dev.pid, "SIGKILL") && once(dev, "exit"));
  let output = "";
  for (const pipe of [dev.stdout, dev.stderr]) pipe.on("data", (chunk) => (output += chunk));

  const ready = /Ready on \S*?(http:\/\/[\d.:]+)/;
  await expect.poll(() => output, { timeout: 120_000 }).toMatch(ready);
  const [, url] = ready.exec(output);
  const health = async () => (await fetch(`${url}/_edge/health`)).text();
  await expect.poll(health, { timeout: 60_000 }).toContain('"healthy":true');
  expect(await (await fetch(url)).text()).toBe("from the origin");
});
