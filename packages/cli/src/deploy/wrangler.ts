import { spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { UsageError } from "../errors.ts";

const PACKAGE = dirname(createRequire(import.meta.url).resolve("wrangler/package.json"));

/** Runs wrangler in `folder`. Offline steps are silent unless they fail. */
export async function wrangler(args: string[], folder: string, { offline = false } = {}) {
  const child = spawn(process.execPath, [join(PACKAGE, "bin/wrangler.js"), ...args], {
    cwd: folder,
    stdio: offline ? "pipe" : "inherit",
    env: {
      ...process.env,
      WRANGLER_SEND_METRICS: "false",
      // The banner checks the registry for updates.
      WRANGLER_HIDE_BANNER: "true",
      CLOUDFLARE_CF_FETCH_ENABLED: "false",
    },
  });
  const output: Buffer[] = [];
  for (const pipe of [child.stdout, child.stderr]) pipe?.on("data", (chunk) => output.push(chunk));
  const [code] = await once(child, "close");
  if (code !== 0)
    throw new UsageError(`wrangler ${args[0]} failed\n${Buffer.concat(output)}`.trim());
}
