import { execFileSync } from "node:child_process";

/** Node has raised the soft limit to the hard one. A privileged process may raise that too. */
export const RAISE_DESCRIPTOR_LIMIT = "ulimit -n 524288 2>/dev/null";

/** How many files and connections each child process may have open. */
export function descriptorLimit(): number {
  const output = execFileSync("/bin/sh", ["-c", `${RAISE_DESCRIPTOR_LIMIT}; ulimit -n`]);
  return Number(output) || Number.POSITIVE_INFINITY;
}
