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
import { isDeepStrictEqual } from "node:util";
import { UsageError } from "../errors.ts";

export const REGISTER_FILE = "databases.json";
const REGISTER_VERSION = 1;

/** Durable Objects that are never evicted, so that only a checkpoint here removes their `-wal`. */
export const PINNED_CLASSES = ["Zone", "AuditLog", "Lists", "Catalog"];
/** The owner may delete these Workers' files, such as a day of analytics, and lose just those. */
const EXPENDABLE = ["analytics", "gateway"];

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
  #register: Register;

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

  /** Records a running Worker's databases. It may delete any but the pinned ones. */
  noteRunning(worker: string): void {
    const wal = (name: string) => startsWith(join(this.#state, `${name}-wal`), WAL_MAGIC);
    // SQLite removes both files when it closes a database, as it does after a failed write.
    const isOpen = (name: string) => existsSync(join(this.#state, `${name}-shm`));
    const entries = [...this.#registered(worker), ...this.#present(worker)]
      .filter((name) => PINNED_CLASSES.includes(basename(dirname(name))) && !holdsAlarms(name))
      .filter((name) => name in this.#register || wal(name))
      .map((name) => [name, { wal: wal(name) || (!!this.#register[name]?.wal && isOpen(name)) }]);
    const others = Object.entries(this.#register).filter(([name]) => !isOf(worker, name));
    this.#save(Object.fromEntries([...others, ...entries]));
  }

  /** Folds each `-wal` of a stopped Worker into its database. Gives its next alarm's time. */
  checkpoint(worker: string): number | undefined {
    this.check(worker);
    const alarms: number[] = [];
    for (const name of this.#present(worker)) {
      const path = join(this.#state, name);
      const register = () => {
        if (EXPENDABLE.includes(worker) || holdsAlarms(name) || statSync(path).size === 0) return;
        this.#save({ ...this.#register, [name]: { wal: false } });
      };
      if (!holdsAlarms(name) && !existsSync(`${path}-wal`)) {
        register();
        continue;
      }
      const database = new DatabaseSync(path);
      try {
        const { busy } = database.prepare("PRAGMA wal_checkpoint(FULL)").get() ?? {};
        // Closing deletes the -wal, so the register must have let go of it by then.
        if (!busy) register();
        if (!holdsAlarms(name) || !database.prepare("SELECT 1 FROM sqlite_master").get()) continue;
        const { ms } = database.prepare(NEXT_ALARM).get() ?? {};
        if (typeof ms === "number") alarms.push(ms);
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
    if (!expected?.wal || startsWith(wal, WAL_MAGIC)) return undefined;
    return `${wal} is ${existsSync(wal) ? "damaged" : "missing"}, and held the latest changes`;
  }

  #present(worker: string): string[] {
    return globSync(`${worker}/{*,kv/*}/*.sqlite`, { cwd: this.#state });
  }

  #registered(worker: string): string[] {
    return Object.keys(this.#register).filter((name) => isOf(worker, name));
  }

  #save(databases: Register): void {
    if (isDeepStrictEqual(databases, this.#register)) return;
    const text = JSON.stringify({ version: REGISTER_VERSION, databases }, null, 2);
    this.#register = databases;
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

function isOf(worker: string, name: string): boolean {
  return worker === "*" || name.startsWith(`${worker}/`);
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
  if (!existsSync(path)) return false;
  const start = Buffer.alloc(magic.length);
  const file = openSync(path, "r");
  try {
    readSync(file, start);
  } finally {
    closeSync(file);
  }
  return start.equals(magic);
}
