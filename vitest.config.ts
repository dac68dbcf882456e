import { defineConfig } from "vitest/config";

const SUITES = ["browser", "shared", "faults"];
const exclude = ["**/node_modules/**", "**/.*/**", "**/dist/**", "**/target/**"];

// Most tests start workerd, which takes seconds on a small or busy machine.
const common = { exclude, testTimeout: 60_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      {
        test: {
          ...common,
          name: "default",
          include: ["**/*.test.ts"],
          exclude: [...exclude, ...SUITES.map((suite) => `**/*.${suite}.test.ts`)],
        },
      },
      ...SUITES.map((name) => ({ test: { ...common, name, include: [`**/*.${name}.test.ts`] } })),
    ],
  },
});
