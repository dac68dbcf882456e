import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import {
  type Config,
  configSchema,
  parseConfig,
  secretBinding,
  secretNames,
} from "@selvedge/config";
import { parse, TomlError } from "smol-toml";
import { UsageError } from "./errors.ts";
import { placementOf, type WorkerName } from "./workers.ts";

export const CONFIG_FILE = "selvedge.toml";

/** A configuration with what it refers to. */
export interface Project {
  config: Config;
  /** What its paths are relative to. */
  folder: string;
  /** Where the secrets that it names are found. */
  env: Record<string, string | undefined>;
}

type Flags = Partial<Record<keyof Config, unknown>>;

/** Reads `file`, or `selvedge.toml` if there is one. Flags win over it. */
export async function loadProject(file: string | undefined, flags: Flags = {}): Promise<Project> {
  const path = file ?? CONFIG_FILE;
  const written = file || existsSync(path) ? await readToml(path) : {};
  const defaults = "tls" in written && { port: 443 };
  const config = parseConfig({ ...defaults, ...written, ...checkFlags(flags) }, path);
  return { config, folder: dirname(resolve(path)), env: process.env };
}

/** The flags that were given, each checked as the key of its name. */
export function checkFlags(flags: Flags): Flags {
  const given = Object.entries(flags).filter(([, value]) => value !== undefined);
  for (const [key, value] of given) {
    const issue = configSchema.safeParse({ [key]: value }).error?.issues[0];
    if (issue) throw new UsageError(`--${key}: ${issue.message}`);
  }
  return Object.fromEntries(given);
}

async function readToml(path: string): Promise<object> {
  try {
    return parse(new TextDecoder("utf-8", { fatal: true }).decode(await readFile(path)));
  } catch (error) {
    // The parser's message goes on to quote the line, which may hold a misplaced secret.
    const [cause] = (error as Error).message.split("\n");
    const where = error instanceof TomlError ? `${path}:${error.line}:${error.column}` : path;
    throw new UsageError(`${where}: ${cause}`);
  }
}

/** The secrets that one Worker is entitled to, by binding. */
export function secretsFor(worker: WorkerName, { config, env }: Project): Record<string, string> {
  const sections = placementOf(worker).secretsOf ?? [];
  const names = sections.flatMap((section) => secretNames(Reflect.get(config, section)));
  return Object.fromEntries(
    names.flatMap((name) => (env[name] ? [[secretBinding(name), env[name]]] : [])),
  );
}

export function missingSecrets({ config, env }: Project): string[] {
  return [...new Set(secretNames(config))].filter((name) => !env[name]);
}

export function configuredData({ config, folder }: Project): string | undefined {
  return config.data && resolve(folder, config.data);
}
