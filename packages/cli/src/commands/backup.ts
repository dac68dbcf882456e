import { existsSync } from "node:fs";
import { mkdtemp, readdir, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Command } from "commander";
import { create, extract } from "tar";
import { TOKEN_FILE } from "../admin-token.ts";
import { UsageError } from "../errors.ts";
import { configuredData, loadProject } from "../project.ts";
import {
  checkVersion,
  type DataFolder,
  DEFAULT_DATA,
  FORMAT_FILE,
  openDataFolder,
} from "../runtime/data-folder.ts";

/** What a backup holds. The cache is left out: it fills again by itself. */
const CONTENTS = [FORMAT_FILE, TOKEN_FILE, "state"];

interface Flags {
  config?: string;
  data?: string;
  replace?: boolean;
}

export function registerBackup(program: Command): void {
  const command = (name: string) =>
    program
      .command(`${name} <file>`)
      .option("--config <file>", "the configuration that names the data folder")
      .option("--data <folder>", `the data folder (default: ${DEFAULT_DATA})`);
  command("backup").description("save a stopped Selvedge's data as a .tar.gz file").action(backup);
  command("restore")
    .description("fill a data folder from a backup")
    .option("--replace", "set the folder's present data aside, if it has any")
    .action(restore);
}

async function folderOf({ config, data }: Flags): Promise<string> {
  return data ?? configuredData(await loadProject(config)) ?? DEFAULT_DATA;
}

async function backup(file: string, flags: Flags): Promise<void> {
  const folder = await folderOf(flags);
  if (!existsSync(join(folder, FORMAT_FILE)))
    throw new UsageError(`${folder} has no Selvedge data`);
  if (existsSync(file)) throw new UsageError(`${file} already exists`);
  const data = await openDataFolder(folder);
  const partial = `${file}.partial`;
  try {
    const options = { file: partial, cwd: data.path, gzip: true, portable: true, mode: 0o600 };
    await create(options, present(data.path));
    await rename(partial, file);
  } finally {
    await rm(partial, { force: true });
    await data.release();
  }
  console.log(`Saved ${folder} to ${file}. It holds credentials, so keep it private.`);
}

async function restore(file: string, flags: Flags): Promise<void> {
  const data = await openDataFolder(await folderOf(flags));
  const staging = await mkdtemp(join(data.path, "restoring-"));
  try {
    const hasData = (await readdir(data.state)).length > 0;
    if (hasData && !flags.replace) {
      throw new UsageError(`${data.path} already has data. Add --replace, or name another folder`);
    }
    await unpack(file, staging);
    if (hasData) console.log(`The data that was there is now in ${await setAside(data)}`);
    // The cache could hold what the restored zone has purged, or purges that it never made.
    await rm(data.cache, { recursive: true });
    await moveContents(staging, data.path);
  } finally {
    await rm(staging, { recursive: true, force: true });
    await data.release();
  }
  console.log(`Restored ${file} to ${data.path}`);
}

async function unpack(file: string, folder: string): Promise<void> {
  const filter = (path: string, entry: object) =>
    CONTENTS.includes(path.split("/")[0] ?? "") &&
    ["File", "Directory"].includes(Reflect.get(entry, "type"));
  await extract({ file, cwd: folder, strict: true, preserveOwner: false, filter }).catch(
    (error) => {
      throw new UsageError(`${file} is not a whole backup: ${error.message}`);
    },
  );
  if (![FORMAT_FILE, "state"].every((name) => existsSync(join(folder, name)))) {
    throw new UsageError(`${file} is not a Selvedge backup`);
  }
  await checkVersion(folder);
}

async function setAside(data: DataFolder): Promise<string> {
  const aside = await mkdtemp(join(data.path, "replaced-"));
  await moveContents(data.path, aside);
  return aside;
}

async function moveContents(from: string, to: string): Promise<void> {
  for (const name of present(from)) await rename(join(from, name), join(to, name));
}

function present(folder: string): string[] {
  return CONTENTS.filter((name) => existsSync(join(folder, name)));
}
