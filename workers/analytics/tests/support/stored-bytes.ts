import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { TestSelvedge } from "@selvedge/testing";

/** Everything that the built-in store has on disk, as text to search. */
export function storedBytes({ dataFolder }: TestSelvedge): string {
  return readdirSync(dataFolder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.parentPath.includes("DayShard"))
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1"))
    .join();
}
