import type { Command } from "commander";

export function registerSpeed(_program: Command): void {}
