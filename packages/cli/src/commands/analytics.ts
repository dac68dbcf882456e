import type { Command } from "commander";

export function registerAnalytics(_program: Command): void {}
