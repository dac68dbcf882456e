import { readdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { SavedSlot } from "@selvedge/http-cache/s3-fifo";
import { z } from "zod";
import { logLine, type OnLog } from "../runtime/log.ts";

// The files are the truth. The index only says how large they are and which were in demand, and
// it exists only between a clean stop and the next start, so it is never behind them.

const INDEX_FILE = ".index.json";
const INDEX_VERSION = 1;
export const FILE_NAME = /^[\da-f]{32}$/;

const BLOCK_BYTES = 4096;
/** A file's entry in the folder and in the index. */
const ENTRY_BYTES = 128;

const indexSchema = z.object({
  version: z.literal(INDEX_VERSION),
  files: z.array(z.tuple([z.string(), z.int().min(0), z.int().min(0), z.boolean()])),
});

/** What a file of this size takes on disk. */
export function chargeFor(bytes: number): number {
  return Math.ceil(bytes / BLOCK_BYTES) * BLOCK_BYTES + ENTRY_BYTES;
}

export function saveIndex(folder: string, slots: Iterable<SavedSlot<null>>): Promise<void> {
  const files = Array.from(slots, ([name, { size, uses }, isMain]) => [name, size, uses, isMain]);
  return writeFile(join(folder, INDEX_FILE), JSON.stringify({ version: INDEX_VERSION, files }));
}

/** Every file in the folder, the next to be evicted first. Anything else there is removed. */
export async function loadIndex(folder: string, onLog: OnLog): Promise<SavedSlot<null>[]> {
  const names = await readdir(folder);
  const unlisted = new Set(names.filter((name) => FILE_NAME.test(name)));
  const saved = await readFile(join(folder, INDEX_FILE), "utf8")
    .then((json) => indexSchema.parse(JSON.parse(json)).files)
    .catch((error: NodeJS.ErrnoException) => {
      const cause =
        error.code === "ENOENT" ? "the last stop was not clean" : "the index is damaged";
      if (names.length > 0)
        onLog(logLine("warn", "cache.index_rebuilt", { cause, files: unlisted.size }));
      return [];
    });
  for (const name of names) {
    if (!FILE_NAME.test(name)) await rm(join(folder, name), { force: true, recursive: true });
  }

  const slots = saved
    .filter(([name]) => unlisted.delete(name))
    .map(
      ([name, size, uses, isMain]): SavedSlot<null> => [name, { value: null, size, uses }, isMain],
    );
  const found: { slot: SavedSlot<null>; time: number }[] = [];
  for (const name of unlisted) {
    const stats = await stat(join(folder, name)).catch(() => undefined);
    const slot = { value: null, size: chargeFor(stats?.size ?? 0), uses: 0 };
    if (stats) found.push({ slot: [name, slot, false], time: stats.mtimeMs });
  }
  return [...slots, ...found.sort((a, b) => a.time - b.time).map(({ slot }) => slot)];
}
