import { defineConfig } from "vitest/config";

/** `x.<suite>.test.ts` belongs to that suite. Each has the seconds that one of its tests may take. */
const SUITES = {
  browser: 120,
  apps: 300,
  shared: 300,
  faults: 600,
  rehearsal: 120,
  install: 1_800,
};
const exclude = ["**/node_modules/**", "**/.*/**", "**/dist/**", "**/target/**"];

function project(name: string, seconds: number, include: string, others: string[] = []) {
  const limits = { testTimeout: seconds * 1000, hookTimeout: 120_000 };
  // Most tests run workerd, so what they wait for can take seconds on a small or busy machine.
  const expect = { poll: { timeout: 20_000 } };
  return {
    test: { name, include: [include], exclude: [...exclude, ...others], expect, ...limits },
  };
}

const patternOf = (suite: string) => `**/*.${suite}.test.ts`;

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      project("default", 60, "**/*.test.ts", Object.keys(SUITES).map(patternOf)),
      ...Object.entries(SUITES).map(([name, seconds]) => project(name, seconds, patternOf(name))),
    ],
  },
});
