import { z } from "zod";
import { type Config, configSchema } from "./schema.ts";

export class ConfigError extends Error {
  override name = "ConfigError";
}

/** Completes a configuration, or throws an error with one line for each faulty key. */
export function parseConfig(input: unknown, source: string): Config {
  const parsed = configSchema.safeParse(input);
  if (parsed.success) return parsed.data;
  const lines = parsed.error.issues.flatMap(describe).map((line) => `${source}: ${line}`);
  throw new ConfigError(lines.join("\n"));
}

function describe(issue: z.core.$ZodIssue): string[] {
  const key = (...rest: string[]) => z.core.toDotPath([...issue.path, ...rest]);
  switch (issue.code) {
    case "unrecognized_keys":
      return issue.keys.map((name) => `${key(name)}: unknown key${hint(name)}`);
    case "invalid_key":
      return issue.issues.map(({ message }) => `${key()}: ${message}`);
    default:
      return [`${key()}: ${issue.message}`];
  }
}

function hint(name: string): string {
  // In TOML, a line added at the end of the file belongs to the last table.
  if (Object.hasOwn(configSchema.shape, name)) return " (it belongs above the first [table])";
  return /[A-Z-]/.test(name) ? " (keys are lower case, with underscores)" : "";
}
