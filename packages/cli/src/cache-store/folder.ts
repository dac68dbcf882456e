import { renameSync, rmSync, statfsSync } from "node:fs";
import { open, rm } from "node:fs/promises";
import { join } from "node:path";
import { S3Fifo } from "@selvedge/http-cache/s3-fifo";
import { logLine, type OnLog } from "../runtime/log.ts";
import { chargeFor, loadIndex, saveIndex } from "./index-file.ts";

/** The share of the cache that one file may take, and that all unfinished files may. */
const FILE_SHARE = 0.25;
const UNFINISHED_SHARE = 0.5;
/** What the cache leaves free for rules, purges and logs: a tenth of the disk, up to this. */
const SPARED_BYTES = 256e6;
/** Each takes about 200 bytes of the CLI's memory. */
const MAX_FILES = 250_000;
/** A smaller file carries a checksum, by which a reader sees what a power cut did to it. */
const SYNC_FROM_BYTES = 256 * 1024;

/** The cache's files, within a size. A file is there whole or not at all. */
export class CacheFolder {
  readonly #path: string;
  readonly #index: S3Fifo<null>;
  /** Resolves once the files that are already there have been counted. */
  readonly #loaded: Promise<void>;
  readonly #onLog: OnLog;
  #maxBytes: number;
  #hasWarned = false;
  #unfinishedBytes = 0;
  #serial = 0;

  constructor(path: string, maxBytes: number, onLog: OnLog) {
    this.#path = path;
    this.#maxBytes = maxBytes;
    this.#onLog = onLog;
    this.#index = new S3Fifo(maxBytes, (name) => rmSync(join(path, name), { force: true }));
    this.#loaded = this.#load();
  }

  /** The limit on disk. Lowering it evicts at once. */
  set maxBytes(bytes: number) {
    this.#maxBytes = bytes;
    this.#index.capacity = bytes;
    this.#makeRoom();
  }

  use(name: string): void {
    this.#index.get(name);
  }

  remove(name: string): void {
    rmSync(join(this.#path, name), { force: true });
    this.#index.delete(name);
  }

  /** Does nothing if the file is too large, or too many are being written. */
  async write(name: string, body: AsyncIterable<Buffer>, declaredBytes = 0): Promise<void> {
    await this.#loaded;
    this.#fitDisk();
    const unfinished = join(this.#path, `.unfinished-${++this.#serial}`);
    let reserved = 0;
    const reserve = (bytes: number) => {
      const more = Math.max(0, chargeFor(bytes) - reserved);
      const { capacity } = this.#index;
      const fits =
        bytes <= capacity * FILE_SHARE &&
        this.#unfinishedBytes + more <= capacity * UNFINISHED_SHARE;
      if (!fits) return false;
      reserved += more;
      this.#unfinishedBytes += more;
      this.#makeRoom();
      return true;
    };

    try {
      if (!reserve(declaredBytes)) return this.remove(name);
      await using file = await open(unfinished, "wx", 0o600);
      let size = 0;
      for await (const chunk of body) {
        size += chunk.length;
        if (!reserve(size)) return this.remove(name);
        await file.writeFile(chunk);
      }
      if (size >= SYNC_FROM_BYTES) await file.datasync();
      // Nothing may come between these, or an eviction could miss the file or take the new one.
      this.#index.set(name, null, chargeFor(size));
      renameSync(unfinished, join(this.#path, name));
    } finally {
      await rm(unfinished, { force: true }).finally(() => {
        this.#unfinishedBytes -= reserved;
      });
    }
  }

  async close(): Promise<void> {
    await this.#loaded;
    // Without it the next start counts the files again.
    await saveIndex(this.#path, this.#index.entries()).catch(() => {});
  }

  async #load(): Promise<void> {
    for (const slot of await loadIndex(this.#path, this.#onLog)) this.#index.restore(slot);
    this.#makeRoom();
  }

  /** On a disk that is nearly full, the cache grows no more: a new file replaces old ones. */
  #fitDisk(): void {
    const { bavail, blocks, bsize } = statfsSync(this.#path);
    const room = bavail * bsize - Math.min(SPARED_BYTES, (blocks * bsize) / 10);
    this.#index.capacity = Math.min(this.#maxBytes, this.#index.size + Math.max(0, room));
    if (this.#hasWarned || this.#index.capacity === this.#maxBytes) return;
    this.#hasWarned = true;
    this.#onLog(
      logLine("warn", "cache.short_of_disk", { room_mb: Math.floor(this.#index.capacity / 1e6) }),
    );
  }

  #makeRoom(): void {
    const index = this.#index;
    index.shrinkTo(index.capacity - this.#unfinishedBytes);
    while (index.count > MAX_FILES) index.shrinkTo(index.size - 1);
  }
}
