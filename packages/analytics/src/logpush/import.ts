import { createHash } from "node:crypto";
import {
  type AnalyticsEvent,
  clipText,
  type EventBatch,
  formatTime,
  MAX_BATCH_EVENTS,
} from "../index.ts";
import { linesOf, MAX_LINE_LENGTH } from "./lines.ts";
import { BadLine, parseLogpushLine } from "./record.ts";

export interface ImportLimits {
  lines: number;
  /** After unzipping. */
  bytes: number;
}

/** About what one Worker invocation can read within its CPU time. */
export const IMPORT_LIMITS: ImportLimits = { lines: 1_000_000, bytes: 2 ** 31 };
export const MAX_REPORTED_LINES = 100;

export interface ImportResult {
  imported: number;
  /** Events that an earlier import of the same file had stored. */
  duplicates: number;
  rejected: number;
  /** The first rejected lines, counted from 1. */
  errors: { line: number; message: string }[];
}

/** The file as a whole cannot be read to its end. */
export class ImportError extends Error {}

export interface ImportTarget {
  /** Resolves to how many of the events were new. */
  ingest(batch: EventBatch): Promise<number>;
  /** The times that the store keeps. */
  period: { since: number; until: number };
}

/** Names each batch by its lines, so that importing a file again stores nothing twice. */
class Importer {
  readonly result: ImportResult = { imported: 0, duplicates: 0, rejected: 0, errors: [] };
  lines = 0;
  readonly #target: ImportTarget;
  readonly #seenDigests = new Map<string, number>();
  #batchLines = 0;
  #events: AnalyticsEvent<"http">[] = [];
  #digest = createHash("sha256");

  constructor(target: ImportTarget) {
    this.#target = target;
  }

  get isBatchFull(): boolean {
    return this.#batchLines >= MAX_BATCH_EVENTS;
  }

  read(raw: string): void {
    this.lines++;
    const line = raw.trim();
    if (line === "" && raw.length <= MAX_LINE_LENGTH) return;
    try {
      if (raw.length > MAX_LINE_LENGTH)
        throw new BadLine(`Longer than ${MAX_LINE_LENGTH} characters`);
      const event = parseLogpushLine(line);
      // Counted before the check of its age, so that batches stay the same as time passes.
      this.#digest.update(`${line}\n`);
      this.#batchLines++;
      this.#events.push(clipText("http", this.#retained(event)));
    } catch (error) {
      if (!(error instanceof BadLine)) throw error;
      if (++this.result.rejected <= MAX_REPORTED_LINES)
        this.result.errors.push({ line: this.lines, message: error.message });
    }
  }

  async flush(): Promise<void> {
    const digest = this.#digest.digest("base64url");
    const repeats = this.#seenDigests.get(digest) ?? 0;
    this.#seenDigests.set(digest, repeats + 1);
    const events = this.#events;
    this.#events = [];
    this.#batchLines = 0;
    this.#digest = createHash("sha256");
    if (events.length === 0) return;
    const stored = await this.#target.ingest({
      id: `${digest}:${repeats}`,
      dataset: "http",
      events,
    });
    this.result.imported += stored;
    this.result.duplicates += events.length - stored;
  }

  #retained(event: AnalyticsEvent<"http">): AnalyticsEvent<"http"> {
    const { since, until } = this.#target.period;
    if (event.time >= until) throw new BadLine("Its time is in the future");
    if (event.time >= since) return event;
    throw new BadLine(
      `Older than ${formatTime(since)}, the start of retention. Raise analytics.retention_days to import it`,
    );
  }
}

function isGzipError(error: unknown): error is Error {
  return error instanceof Error && "code" in error && String(error.code).startsWith("Z_");
}

/** Imports Logpush `http_requests` NDJSON, plain or gzipped. A bad line costs only itself. */
export async function importLogpush(
  body: AsyncIterable<Uint8Array>,
  target: ImportTarget,
  limits = IMPORT_LIMITS,
): Promise<ImportResult> {
  const importer = new Importer(target);
  const overLimit = async (limit: string) => {
    await importer.flush();
    return new ImportError(
      `An import takes at most ${limit}. The first ${importer.lines} lines were read and stored: send the rest as another file`,
    );
  };
  try {
    for await (const { lines, bytes } of linesOf(body)) {
      if (bytes > limits.bytes) throw await overLimit(`${limits.bytes} bytes, unzipped`);
      for (const line of lines) {
        if (importer.lines === limits.lines) throw await overLimit(`${limits.lines} lines`);
        importer.read(line);
        if (importer.isBatchFull) await importer.flush();
      }
    }
  } catch (error) {
    if (!isGzipError(error)) throw error;
    // The unfinished batch is left out: the whole file would give it another name.
    throw new ImportError(
      `The gzip data is damaged after line ${importer.lines} (${error.message}). Import the whole file again: nothing will count twice`,
    );
  }
  await importer.flush();
  return importer.result;
}
