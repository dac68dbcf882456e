import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";

/** Keeps wrangler offline, and its files in `scratch`. */
export const wranglerEnv = (scratch: string) => ({
  ...process.env,
  WRANGLER_SEND_METRICS: "false",
  WRANGLER_HIDE_BANNER: "true",
  WRANGLER_LOG_PATH: scratch,
  WRANGLER_REGISTRY_PATH: join(scratch, "registry"),
  CLOUDFLARE_CF_FETCH_ENABLED: "false",
});

export const WRANGLER = "node_modules/wrangler/bin/wrangler.js";

/** Runs the `wrangler dev` that is installed in `cwd` until the test ends, and gives its URL. */
export async function wranglerDev(cwd: string, scratch: string, args: string[]): Promise<string> {
  const local = [
    "--ip",
    "127.0.0.1",
    "--port",
    "0",
    "--inspector-port",
    "0",
    "--persist-to",
    scratch,
  ];
  const options = { cwd, env: wranglerEnv(scratch), detached: true };
  const dev = spawn("node", [WRANGLER, "dev", ...local, ...args], options);
  onTestFinished(() => process.kill(-dev.pid, "SIGKILL") && once(dev, "exit"));
  let output = "";
  for (const pipe of [dev.stdout, dev.stderr]) pipe.on("data", (chunk) => (output += chunk));

  const ready = /Ready on \S*?(http:\/\/[\d.:]+)/;
  await expect.poll(() => output, { timeout: 120_000 }).toMatch(ready);
  return ready.exec(output)[1];
}
