import { createReadStream } from "node:fs";
import { formatLines, LineError, readBatches } from "@selvedge/hash-match/lines";
import { UsageError } from "../errors.ts";
import type { Remote } from "../remote.ts";
import { ProgressBar } from "./progress.ts";
import { describeTally, type Tally } from "./tally.ts";

/** Sends a batch at a time, so that no file is too large for a request. */
export async function importFile(remote: Remote, listPath: string, path: string, size: number) {
  const tally: Tally = { added: 0, duplicates: 0 };
  const file = createReadStream(path);
  const progress = new ProgressBar(size);
  try {
    for await (const batch of readBatches(file)) {
      const stored = await remote.call<Tally>(`${listPath}/hashes`, {
        method: "POST",
        body: formatLines(batch),
      });
      tally.added += stored.added;
      tally.duplicates += stored.duplicates;
      progress.show(file.bytesRead, describeTally(tally));
    }
  } catch (error) {
    if (!(error instanceof LineError || error instanceof UsageError)) throw error;
    throw new UsageError(
      `${path}: ${error.message}\nUntil then: ${describeTally(tally)}. It is safe to run this again.`,
    );
  } finally {
    progress.clear();
  }
  console.log(describeTally(tally));
}
