import { globSync } from "node:fs";
import { cp, rm } from "node:fs/promises";
import type { IncomingMessage } from "node:http";
import { join } from "node:path";
import { backup, DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { UsageError } from "../errors.ts";
import { ask } from "./ask.ts";

const ATTEMPTS = 5;
const isDatabaseFile = (path: string) => /\.sqlite(-wal|-shm|-journal)?$/.test(path);

/**
 * Copies `state` to `copy` as it is at one moment. A running Selvedge, reached at `supervisor`, is
 * frozen only while a read transaction begins on each database, and goes on during the copying.
 */
export async function snapshot(state: string, copy: string, supervisor?: string): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    const readers = new Map<string, DatabaseSync>();
    try {
      const pause = supervisor === undefined ? undefined : await ask(supervisor, "/pause");
      await begin(state, copy, readers, pause);
      for (const [name, reader] of readers) {
        await backup(reader, join(copy, name), { rate: 10_000 });
      }
      return;
    } catch (error) {
      // A process can be frozen at the moment that it holds a database's lock.
      if (!supervisor || attempt === ATTEMPTS) {
        throw new UsageError(`${state} could not be copied: ${(error as Error).message}`);
      }
    } finally {
      for (const reader of readers.values()) reader.close();
    }
    await sleep(100 * attempt);
  }
}

async function begin(
  state: string,
  copy: string,
  readers: Map<string, DatabaseSync>,
  pause: IncomingMessage | undefined,
): Promise<void> {
  pause?.on("error", () => {}).resume();
  try {
    for (const name of globSync("**/*.sqlite", { cwd: state })) {
      const reader = new DatabaseSync(join(state, name), { readOnly: true });
      readers.set(name, reader);
      reader.exec("BEGIN; SELECT count(*) FROM sqlite_master");
    }
    // KV's values are files, which a later write would delete.
    await rm(copy, { recursive: true, force: true });
    await cp(state, copy, { recursive: true, filter: (path) => !isDatabaseFile(path) });
    if (pause?.destroyed) throw new Error("Selvedge went on, or ended, before the copy had begun");
  } finally {
    pause?.destroy();
  }
}
