import {
  closeSync,
  existsSync,
  globSync,
  openSync,
  readFileSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { UsageError } from "../errors.ts";

export const REGISTER_FILE = "databases.json";
const REGISTER_VERSION = 1;

/**
 * The Durable Objects whose loss nothing else would notice. They are never evicted, so that only a
 * checkpoint here removes their `-wal`.
 */
export const GUARDED_CLASSES = ["Zone", "AuditLog", "Lists", "Catalog"];

const PAGE_BYTES = 4_096;
const WAL_HEAD_BYTES = 32;
const FRAME_BYTES = 24 + PAGE_BYTES;
const DATABASE_MAGIC = Buffer.from("SQLite format 3");
const WAL_MAGIC = Buffer.from([0x37, 0x7f, 0x06]);

/** By path below `state/`: whether part of the database is in its `-wal`. */
type Register = Record<string, { wal: boolean }>;

/**
 * Knows which databases a data folder should hold. SQLite takes a missing file for a new database
 * and a missing `-wal` for an empty one, so without this a loss would look like a healthy zone.
 */
export class Databases {
  readonly #file: string;
  readonly #state: string;
  readonly #register: Register;

  constructor({ path, state }: { path: string; state: string }) {
    this.#file = join(path, REGISTER_FILE);
    this.#state = state;
    this.#register = readRegister(this.#file);
  }

  /** Throws if one of a Worker's databases is lost or damaged. The default is every Worker. */
  check(worker = "*"): void {
    for (const name of new Set([...this.#registered(worker), ...this.#present(worker)])) {
      const fault = this.#faultOf(name);
      if (!fault) continue;
      throw new UsageError(
        `${fault}. Bring the data back from a backup: selvedge restore FILE --replace\n` +
          `To go on without what was lost, delete that database and ${this.#file}`,
      );
    }
  }

  /** Records which of a running Worker's databases have come to depend on their `-wal`. */
  noteRunning(worker: string): void {
    for (const name of this.#present(worker).filter(isGuarded)) {
      const path = join(this.#state, name);
      if (startsWith(`${path}-wal`, WAL_MAGIC)) this.#record(name, { wal: true });
      // SQLite removes the -shm too when it closes a database, as it does after a failed write.
      else if (name in this.#register && !existsSync(`${path}-shm`))
        this.#record(name, { wal: false });
    }
  }

  /** Folds each `-wal` of a stopped Worker into its database. Gives its next alarm's time. */
  checkpoint(worker: string): number | undefined {
    this.check(worker);
    const alarms: number[] = [];
    for (const name of this.#present(worker)) {
      const path = join(this.#state, name);
      if (!holdsAlarms(name) && !isGuarded(name) && !existsSync(`${path}-wal`)) continue;
      const database = new DatabaseSync(path);
      try {
        if (statSync(path).size === 0) continue;
        const { busy } = database.prepare("PRAGMA wal_checkpoint(FULL)").get() ?? {};
        // Closing deletes the -wal, so the register must have let go of it by then.
        if (isGuarded(name) && !busy) this.#record(name, { wal: false });
        // A crash can come between making a database and giving it its table.
        if (!holdsAlarms(name) || !database.prepare("SELECT 1 FROM sqlite_master").get()) continue;
        const alarm = database.prepare(NEXT_ALARM).get()?.ms;
        if (typeof alarm === "number") alarms.push(alarm);
      } finally {
        database.close();
      }
    }
    return alarms.length > 0 ? Math.min(...alarms) : undefined;
  }

  #faultOf(name: string): string | undefined {
    const path = join(this.#state, name);
    const expected = this.#register[name];
    if (!existsSync(path)) return `${path} is missing`;
    const isNew = !expected && statSync(path).size === 0;
    if (!isNew && !startsWith(path, DATABASE_MAGIC)) return `${path} is damaged`;
    const wal = `${path}-wal`;
    if (isGuarded(name) && lacksLastCommit(path))
      return `${wal} is cut short, and held the latest changes`;
    // In a folder from before the register, a database that is only a header has the rest there.
    const isHeader = isGuarded(name) && statSync(path).size === PAGE_BYTES && !isEmpty(wal);
    const needsWal = expected?.wal ?? (isHeader && !existsSync(this.#file));
    if (!needsWal || startsWith(wal, WAL_MAGIC)) return undefined;
    return `${wal} is ${existsSync(wal) ? "damaged" : "missing"}, and held the latest changes`;
  }

  #present(worker: string): string[] {
    return globSync(`${worker}/{*,kv/*}/*.sqlite`, { cwd: this.#state });
  }

  #registered(worker: string): string[] {
    return Object.keys(this.#register).filter(
      (name) => worker === "*" || name.startsWith(`${worker}/`),
    );
  }

  #record(name: string, entry: Register[string]): void {
    if (this.#register[name]?.wal === entry.wal) return;
    this.#register[name] = entry;
    const text = JSON.stringify({ version: REGISTER_VERSION, databases: this.#register }, null, 2);
    try {
      writeFileSync(`${this.#file}.new`, text, { flush: true });
      renameSync(`${this.#file}.new`, this.#file);
    } catch {
      // The disk is full. No register is better than an outdated one, which could refuse a start.
      rmSync(this.#file, { force: true });
    }
  }
}

/** workerd keeps each class's alarms beside its objects, in nanoseconds. */
const NEXT_ALARM = "SELECT min(scheduled_time) / 1000000 AS ms FROM _cf_ALARM";

function holdsAlarms(name: string): boolean {
  return basename(name) === "metadata.sqlite";
}

function isGuarded(name: string): boolean {
  return GUARDED_CLASSES.includes(basename(dirname(name))) && !holdsAlarms(name);
}

/**
 * SQLite reads a `-wal` up to its first bad frame, and silently drops the rest. The `-shm` that a
 * crash leaves behind says which frame was committed last: https://sqlite.org/walformat.html
 */
function lacksLastCommit(path: string): boolean {
  const index = bytesAt(`${path}-shm`, 0, 40);
  const [lastFrame = 0] = new Uint32Array(index.buffer, 16, 1);
  const salt = index.subarray(32);
  const isCurrent = () => bytesAt(`${path}-wal`, 16, 8).equals(salt);
  if (lastFrame === 0 || !isCurrent()) return false;
  const end = WAL_HEAD_BYTES + lastFrame * FRAME_BYTES;
  const frameSalt = bytesAt(`${path}-wal`, end - FRAME_BYTES + 8, 8);
  const size = statSync(`${path}-wal`, { throwIfNoEntry: false })?.size ?? 0;
  // A running Worker may have begun the log anew in the meantime, with another salt.
  return (size < end || !frameSalt.equals(salt)) && isCurrent();
}

function isEmpty(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.size === 0;
}

function readRegister(file: string): Register {
  if (!existsSync(file)) return {};
  try {
    return JSON.parse(readFileSync(file, "utf8")).databases;
  } catch {
    throw new UsageError(`${file} is damaged. Restore a backup, or delete it to trust the folder`);
  }
}

function startsWith(path: string, magic: Buffer): boolean {
  return bytesAt(path, 0, magic.length).equals(magic);
}

/** What the file lacks reads as zeros. */
function bytesAt(path: string, position: number, length: number): Buffer {
  const bytes = Buffer.alloc(length);
  if (!existsSync(path)) return bytes;
  const file = openSync(path, "r");
  try {
    readSync(file, bytes, { position });
  } finally {
    closeSync(file);
  }
  return bytes;
}
