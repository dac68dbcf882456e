import { existsSync } from "node:fs";
import { copyFile, mkdtemp, open, readdir, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Command } from "commander";
import { TOKEN_FILE } from "../admin-token.ts";
import { UsageError } from "../errors.ts";
import { configuredData, loadProject } from "../project.ts";
import {
  BACKUP_STAGING,
  checkVersion,
  type DataFolder,
  DEFAULT_DATA,
  FORMAT_FILE,
  openDataFolder,
  supervisorOf,
} from "../runtime/data-folder.ts";
import { Databases, REGISTER_FILE } from "../runtime/databases.ts";
import { snapshot } from "../runtime/snapshot.ts";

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
  command("backup")
    .description("save the data as a .tar.gz file, while Selvedge runs or not")
    .action(backup);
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
  const supervisor = await supervisorOf(folder);
  const held = supervisor ? undefined : await openDataFolder(folder);
  const staging = await mkdtemp(join(folder, BACKUP_STAGING));
  const partial = `${file}.partial`;
  try {
    const state = join(folder, "state");
    // A backup of what is left would later be taken for the whole.
    new Databases({ path: folder, state }).check();
    await snapshot(state, join(staging, "state"), supervisor);
    for (const name of present(folder).filter((name) => name !== "state")) {
      await copyFile(join(folder, name), join(staging, name));
    }
    const { create } = await import("tar");
    const options = { file: partial, cwd: staging, gzip: true, portable: true, mode: 0o600 };
    await create(options, present(staging));
    const written = await open(partial);
    await written.sync().finally(() => written.close());
    await rename(partial, file);
  } finally {
    await Promise.all([partial, staging].map((each) => rm(each, { recursive: true, force: true })));
    await held?.release();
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
    await rm(join(data.path, REGISTER_FILE), { force: true });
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
  const { extract } = await import("tar");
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
