import { isUtf8 } from "node:buffer";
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

/** What text copied from a web page has in place of quotes and spaces. */
const PASTED = /[‘’“”\u00a0]/;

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
  const bytes = await readFile(path).catch((error) => {
    throw new UsageError(`${path}: ${error.message}`);
  });
  if (!isUtf8(bytes)) throw new UsageError(`${path} is not UTF-8 text. Save it as UTF-8`);
  const text = new TextDecoder().decode(bytes);
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The parser's message goes on to quote the line, which may hold a misplaced secret.
    const [cause] = error.message.split("\n");
    const line = text.split("\n")[error.line - 1] ?? "";
    const hint = PASTED.test(line) ? ". Retype the line's curly quotes or no-break spaces" : "";
    throw new UsageError(`${path}:${error.line}:${error.column}: ${cause}${hint}`);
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
