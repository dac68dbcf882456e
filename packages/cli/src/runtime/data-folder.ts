import { once } from "node:events";
import { existsSync } from "node:fs";
import { glob, mkdir, mkdtemp, readFile, readlink, rm, symlink, writeFile } from "node:fs/promises";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { UsageError } from "../errors.ts";

export const DEFAULT_DATA = ".selvedge/default";
export const FORMAT_FILE = "format.json";
const DATA_VERSION = 1;
/** The name of the binding, and of its socket beside the lock's. */
export const SUPERVISOR_SOCKET = "SUPERVISOR";
export const BACKUP_STAGING = "backup-";

/** A data folder, held by this process alone until `release`. */
export interface DataFolder {
  path: string;
  /** What a backup must keep. */
  state: string;
  /** What can be fetched or computed again. */
  cache: string;
  specs: string;
  /** A private folder with a short path, as Unix sockets need. */
  sockets: string;
  release(): Promise<void>;
}

export async function openDataFolder(folder: string): Promise<DataFolder> {
  const path = resolve(folder);
  await mkdir(path, { recursive: true, mode: 0o700 });
  await checkVersion(path);
  const sockets = await mkdtemp(socketsPrefix());
  const removeSockets = () => rm(sockets, { recursive: true, force: true });
  const unlock = await lock(path, join(sockets, "owner")).catch(async (error) => {
    await removeSockets();
    throw error;
  });
  for await (const left of glob(`${BACKUP_STAGING}*`, { cwd: path })) {
    // A backup that was killed, perhaps as another user.
    await rm(join(path, left), { recursive: true }).catch(() => {});
  }
  const [state, cache] = [join(path, "state"), join(path, "cache")];
  const specs = join(cache, "specs");
  await Promise.all([state, specs].map((each) => mkdir(each, { recursive: true })));
  return { path, state, cache, specs, sockets, release: () => unlock().then(removeSockets) };
}

/** Where the Selvedge that is running on a folder answers, if one is. */
export async function supervisorOf(folder: string): Promise<string | undefined> {
  const holder = await readlink(join(folder, "lock")).catch(() => undefined);
  const socket = holder && join(dirname(holder), SUPERVISOR_SOCKET);
  return socket && (await answers(socket)) ? socket : undefined;
}

/** systemd's folder is seen by `selvedge backup`, which a service's private /tmp is not. */
function socketsPrefix(): string {
  return join(process.env.RUNTIME_DIRECTORY ?? tmpdir(), "selvedge-");
}

export async function checkVersion(folder: string): Promise<void> {
  const file = join(folder, FORMAT_FILE);
  if (!existsSync(file)) await writeFile(file, JSON.stringify({ version: DATA_VERSION }));
  const { version } = JSON.parse(await readFile(file, "utf8"));
  if (version > DATA_VERSION) {
    throw new UsageError(`${folder} was written by a newer Selvedge (data format ${version})`);
  }
}

/** The lock links to a socket of its owner, so one that a crash left behind is seen to be dead. */
async function lock(folder: string, socket: string): Promise<() => Promise<void>> {
  const link = join(folder, "lock");
  const inUse = new UsageError(
    `Another Selvedge is using ${folder}. Stop it, or give this one another folder with --data`,
  );
  const holder = await readlink(link).catch(() => undefined);
  if (holder !== undefined) {
    if (await answers(holder)) throw inUse;
    await rm(link, { force: true });
    if (dirname(holder).startsWith(socketsPrefix())) {
      await rm(dirname(holder), { recursive: true, force: true });
    }
  }
  const server = createServer((peer) => peer.destroy())
    .listen(socket)
    .unref();
  await once(server, "listening");
  await symlink(socket, link).catch((error) => {
    server.close();
    throw error.code === "EEXIST" ? inUse : error;
  });
  return async () => {
    await rm(link, { force: true });
    server.close();
  };
}

async function answers(socket: string): Promise<boolean> {
  const peer = connect(socket);
  return once(peer, "connect")
    .then(
      () => true,
      (error) => error.code === "EACCES",
    )
    .finally(() => peer.destroy());
}
