import type { Command } from "commander";

export function registerHashes(_program: Command): void {}
