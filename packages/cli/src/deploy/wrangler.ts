import { spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { UsageError } from "../errors.ts";

const PACKAGE = dirname(createRequire(import.meta.url).resolve("wrangler/package.json"));

/** Runs wrangler in `folder`. A quiet run gives its output, and shows it only if it fails. */
export async function wrangler(args: string[], folder: string, { quiet = false } = {}) {
  const child = spawn(process.execPath, [join(PACKAGE, "bin/wrangler.js"), ...args], {
    cwd: folder,
    stdio: quiet ? "pipe" : "inherit",
    env: {
      ...process.env,
      WRANGLER_SEND_METRICS: "false",
      // The banner checks the registry for updates.
      WRANGLER_HIDE_BANNER: "true",
      CLOUDFLARE_CF_FETCH_ENABLED: "false",
      // Its log file would hold the output of `auth token`.
      ...(quiet && { WRANGLER_WRITE_LOGS: "false" }),
    },
  });
  const [[code], output, errors] = await Promise.all([
    once(child, "close"),
    ...[child.stdout, child.stderr].map((pipe) => (pipe ? text(pipe) : "")),
  ]);
  if (code !== 0) throw new UsageError(`wrangler ${args[0]} failed\n${output}${errors}`.trim());
  return output ?? "";
}
