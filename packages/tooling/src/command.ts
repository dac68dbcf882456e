import { spawnSync } from "node:child_process";
import { ROOT } from "@selvedge/cli/workers";

/** Runs a program on this terminal, and tells whether it succeeded. */
export function succeeds(program: string, args: string[], cwd = ROOT): boolean {
  const { status, error } = spawnSync(program, args, { cwd, stdio: "inherit" });
  if (error) throw error;
  return status === 0;
}

/** The same, but a failure ends this process: the program has already said why. */
export function mustRun(program: string, args: string[], cwd = ROOT): void {
  if (!succeeds(program, args, cwd)) process.exit(1);
}
