import { execFile } from "node:child_process";
import { join } from "node:path";
import { ROOT } from "@selvedge/cli/workers";

export const CLI = join(ROOT, "packages/cli/src/main.ts");

/** Runs the `selvedge` command to its end. */
export function runCli(
  args: string[],
  { env = {}, cwd }: { env?: Record<string, string>; cwd?: string } = {},
): Promise<{ code: number | null; stdout: string; stderr: string }> {
  return new Promise((resolve) => {
    const child = execFile(
      process.execPath,
      [CLI, ...args],
      { cwd, env: { ...process.env, ...env } },
      (_, stdout, stderr) => resolve({ code: child.exitCode, stdout, stderr }),
    );
  });
}
