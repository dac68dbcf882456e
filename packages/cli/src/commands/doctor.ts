import { styleText } from "node:util";
import type { Command } from "commander";
import { type RemoteOptions, withRemoteOptions } from "../remote.ts";

const COLOURS = { ok: "green", note: "yellow", fault: "red" } as const;

export function registerDoctor(program: Command): void {
  const command = program
    .command("doctor")
    .description("check a running or deployed Selvedge, and exit with 1 on a fault");
  withRemoteOptions(command).action((options: RemoteOptions) => doctor(options));
}

/** `patienceMs` is how long the install may take to answer at all. */
export async function doctor(options: RemoteOptions, patienceMs = 0): Promise<void> {
  // Imported here because the MCP SDK is large.
  const { examine } = await import("../doctor/examine.ts");
  let faults = 0;
  for await (const { verdict, check, text, remedy } of examine(options, patienceMs)) {
    console.log(`${styleText(COLOURS[verdict], verdict.padEnd(5))}  ${check.padEnd(8)} ${text}`);
    if (remedy) console.log(`${" ".repeat(16)}${remedy}`);
    if (verdict === "fault") faults++;
  }
  console.log(faults === 0 ? "\nNo fault found." : `\nFaults found: ${faults}.`);
  if (faults > 0) process.exitCode = 1;
}
