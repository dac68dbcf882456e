import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { ROOT } from "@selvedge/cli/workers";

export const CLI = join(ROOT, "packages/cli/src/main.ts");

/** No test downloads the search model unless it asks to. */
export const OFFLINE = { HF_HUB_OFFLINE: "1" };

interface CommandOptions {
  env?: Record<string, string>;
  cwd?: string;
}

/** Runs the `selvedge` command to its end. */
export function runCli(
  args: string[],
  { env = {}, cwd }: CommandOptions = {},
): Promise<{ code: number | null; stdout: string; stderr: string }> {
  return new Promise((resolve) => {
    const child = execFile(
      process.execPath,
      [CLI, ...args],
      { cwd, env: { ...process.env, ...OFFLINE, ...env } },
      (_, stdout, stderr) => resolve({ code: child.exitCode, stdout, stderr }),
    );
  });
}

export interface Server {
  url: string;
  child: ChildProcess;
  /** All that it has printed so far. */
  output(): string;
  /** Signals it, and gives its exit code. */
  stop(signal?: NodeJS.Signals): Promise<number | null>;
}

/** Runs a command line that ends in `selvedge start`, until it has printed its banner. */
export async function spawnServer(
  [program = "", ...args]: string[],
  { env = {}, cwd }: CommandOptions = {},
): Promise<Server> {
  const child = spawn(program, args, {
    cwd,
    env: { ...process.env, ...OFFLINE, ...env },
    detached: true,
  });
  const exited = once(child, "close");
  const ready = Promise.withResolvers<string>();
  let output = "";
  for (const pipe of [child.stdout, child.stderr]) {
    pipe.on("data", (chunk) => {
      output += chunk;
      const url = /"url": "(.*)\/mcp"[\s\S]*\n\}/.exec(output)?.[1];
      if (url) ready.resolve(url);
    });
  }
  void exited.then(() => ready.reject(new Error(`It ended before it was ready:\n${output}`)));
  return {
    url: await ready.promise,
    child,
    output: () => output,
    async stop(signal = "SIGINT") {
      // To the whole group, as a terminal sends Ctrl-C.
      if (child.pid && child.exitCode === null && !child.signalCode)
        process.kill(-child.pid, signal);
      return (await exited)[0];
    },
  };
}
