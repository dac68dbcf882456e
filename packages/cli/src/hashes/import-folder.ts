import { openAsBlob } from "node:fs";
import { readdir } from "node:fs/promises";
import { join, relative } from "node:path";
import { MAX_LABEL_LENGTH } from "@selvedge/hash-match/lines";
import { MAX_SOURCE_BYTES, SNIFF_BYTES, sniffFormat } from "@selvedge/image-url";
import { UsageError } from "../errors.ts";
import { type Remote, resultOf } from "../remote.ts";
import { ProgressBar } from "./progress.ts";
import { describeTally, type Tally } from "./tally.ts";

/** The statuses that blame one file. Any other failure would repeat for every file. */
const FILE_FAULTS = [400, 413, 415, 422];

type Outcome = "added" | "duplicates" | "other" | { refused: string };

/** Adds each image below `folder`, labelled with its path. Files that are refused are named. */
export async function importFolder(remote: Remote, listPath: string, folder: string) {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const paths = entries
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
    .sort();
  const tally: Tally & { other: number } = { added: 0, duplicates: 0, other: 0 };
  let refused = 0;
  const progress = new ProgressBar(paths.length);
  try {
    for (const [done, path] of paths.entries()) {
      progress.show(done, describeTally(tally));
      const outcome = await addFile(remote, listPath, await openAsBlob(join(folder, path)), path);
      if (typeof outcome === "string") {
        tally[outcome]++;
      } else {
        refused++;
        progress.clear();
        console.error(`${path}: ${outcome.refused}`);
      }
    }
  } finally {
    progress.clear();
    console.log(`${describeTally(tally)}, ${refused} refused, ${tally.other} not images`);
  }
  if (refused > 0) process.exitCode = 1;
}

async function addFile(
  remote: Remote,
  listPath: string,
  file: Blob,
  path: string,
): Promise<Outcome> {
  if (!sniffFormat(await file.slice(0, SNIFF_BYTES).bytes())) return "other";
  if (file.size > MAX_SOURCE_BYTES)
    return { refused: `Over the limit of ${MAX_SOURCE_BYTES} bytes` };
  const query = new URLSearchParams({ label: path.slice(-MAX_LABEL_LENGTH) });
  const response = await remote.fetch(`${listPath}/images?${query}`, {
    method: "POST",
    body: file,
  });
  try {
    return (await resultOf<{ added: boolean }>(response)).added ? "added" : "duplicates";
  } catch (error) {
    if (!(error instanceof UsageError && FILE_FAULTS.includes(response.status))) throw error;
    return { refused: error.message };
  }
}
