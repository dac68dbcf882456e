import { openAsBlob } from "node:fs";
import { stat } from "node:fs/promises";
import { setTimeout } from "node:timers/promises";
import type { Command } from "commander";
import { UsageError } from "../errors.ts";
import { connectTo, type Remote, type RemoteOptions, withRemoteOptions } from "../remote.ts";

const POLL_MS = 500;

interface Imported {
  imported: number;
  duplicates: number;
  rejected: number;
  errors: { line: number; message: string }[];
}

export function registerAnalytics(program: Command): void {
  const analytics = program.command("analytics").description("import and move analytics events");
  withRemoteOptions(analytics.command("import"))
    .description("import Logpush http_requests files, plain or gzipped")
    .argument("<files...>")
    .action(importFiles);
  withRemoteOptions(analytics.command("move"))
    .description("move the built-in store's events to the configured ClickHouse")
    .action(move);
}

async function importFile(remote: Remote, file: string): Promise<boolean> {
  if (!(await stat(file).catch(() => undefined))?.isFile()) throw new UsageError("No such file");
  const { imported, duplicates, rejected, errors } = await remote.call<Imported>(
    `${remote.zonePath}/analytics/import`,
    {
      method: "POST",
      headers: { "content-type": "application/x-ndjson" },
      body: await openAsBlob(file),
    },
  );
  for (const { line, message } of errors) console.error(`${file}:${line}: ${message}`);
  console.log(`${file}: ${imported} imported, ${duplicates} already there, ${rejected} rejected`);
  return rejected === 0;
}

/** One bad file does not stop the others. */
async function importFiles(files: string[], options: RemoteOptions): Promise<void> {
  const remote = await connectTo(options);
  for (const file of files) {
    const isClean = await importFile(remote, file).catch((error) => {
      if (!(error instanceof UsageError)) throw error;
      console.error(`${file}: ${error.message}`);
      return false;
    });
    if (!isClean) process.exitCode = 1;
  }
}

async function move(options: RemoteOptions): Promise<void> {
  const remote = await connectTo(options);
  const store = `${remote.zonePath}/analytics/store`;
  let total = 0;
  for (;;) {
    const { moved, remaining } = await remote.call<{ moved: number; remaining: number }>(
      `${store}/move`,
      { method: "POST" },
    );
    total += moved;
    await untilDelivered(remote, store);
    if (remaining === 0) break;
    console.error(`${total} moved, ${remaining} to go`);
  }
  console.log(`Moved ${total} events to ClickHouse`);
}

/** Keeps the move from running ahead of ClickHouse, and stops it if ClickHouse fails. */
async function untilDelivered(remote: Remote, store: string): Promise<void> {
  for (let peak = 0; ; ) {
    const { buffered, last_error } = await remote.call<{
      buffered: number;
      last_error: string | null;
    }>(store);
    if (last_error) {
      throw new UsageError(
        `ClickHouse fails: ${last_error}\nNothing is lost. Run this again once it answers`,
      );
    }
    // Live traffic can keep the backlog above zero, so one that has halved will do.
    if (buffered === 0 || buffered < peak / 2) return;
    peak = Math.max(peak, buffered);
    await setTimeout(POLL_MS);
  }
}
