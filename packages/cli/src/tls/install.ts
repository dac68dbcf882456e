import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { UsageError } from "../errors.ts";
import { ROOT } from "../workers.ts";

const PREFIX = join(ROOT, ".toolchain/caddy");

/** Caddy's program: the one on PATH, or one from conda-forge, which is installed on first use. */
export async function findCaddy(): Promise<string> {
  const own = join(PREFIX, "bin/caddy");
  const found = onPath("caddy") ?? (existsSync(own) && own);
  if (found) return found;
  const micromamba = onPath("micromamba");
  if (!micromamba) {
    throw new UsageError(
      "[tls] needs Caddy 2.6 or newer on PATH, such as Debian's package caddy with its own service " +
        "disabled.\nOr put micromamba on PATH, and Selvedge installs Caddy by itself.",
    );
  }
  console.warn(`Installing caddy into ${PREFIX}`);
  const flags = [
    "--yes",
    "--quiet",
    "--prefix",
    PREFIX,
    "--override-channels",
    "-c",
    "conda-forge",
  ];
  await promisify(execFile)(micromamba, ["create", ...flags, "caddy=2"]).catch(({ message }) => {
    throw new UsageError(`Caddy could not be installed: ${message}`);
  });
  return own;
}

function onPath(program: string): string | undefined {
  const folders = process.env.PATH?.split(delimiter).filter(Boolean) ?? [];
  return folders.map((folder) => join(folder, program)).find((path) => existsSync(path));
}
