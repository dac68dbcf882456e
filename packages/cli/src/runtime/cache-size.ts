import { glob, rm, stat } from "node:fs/promises";
import { join } from "node:path";

const CHECK_EVERY_MS = 60_000;
/** A file takes at least a block of the disk. */
const BLOCK_BYTES = 4_096;

/** The local Cache API never evicts, so this does it. Returns the function that ends the checks. */
export function keepCacheWithin(maxBytes: number, cacheFolder: string): () => void {
  const timer = setInterval(() => trimCache(maxBytes, cacheFolder), CHECK_EVERY_MS).unref();
  return () => clearInterval(timer);
}

/** Deletes the oldest bodies. The Cache API takes an entry without its body for a miss. */
export async function trimCache(maxBytes: number, cacheFolder: string): Promise<void> {
  const bodies: { path: string; bytes: number; time: number }[] = [];
  for await (const name of glob("http/*/*", { cwd: cacheFolder })) {
    const path = join(cacheFolder, name);
    // An entry can be replaced between the listing and this.
    const stats = await stat(path).catch(() => undefined);
    if (stats) bodies.push({ path, bytes: Math.max(stats.size, BLOCK_BYTES), time: stats.mtimeMs });
  }
  let kept = 0;
  for (const { path, bytes } of bodies.sort((a, b) => b.time - a.time)) {
    kept += bytes;
    if (kept > maxBytes) await rm(path, { force: true });
  }
}
