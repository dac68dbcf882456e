import { openAsBlob } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { basename, dirname, join, relative } from "node:path";
import { MAX_LABEL_LENGTH } from "@selvedge/hash-match/row";
import { SNIFF_BYTES, sniffFormat } from "@selvedge/image-pipeline/formats";
import { MAX_SOURCE_BYTES } from "@selvedge/image-url";
import { UsageError } from "../errors.ts";
import { type Remote, resultOf } from "../remote.ts";
import { ProgressBar } from "./progress.ts";
import { describeTally, type Tally } from "./tally.ts";

/** The statuses that blame one file. Any other failure would repeat for every file. */
const FILE_FAULTS = [400, 413, 415, 422];

type Outcome = "added" | "duplicates" | "other" | { refused: string };

/** Adds each image below `folder`, labelled with its path. */
export async function importFolder(remote: Remote, listPath: string, folder: string) {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true }).catch(
    (error: Error) => {
      throw new UsageError(`Cannot read ${folder}: ${error.message}`);
    },
  );
  const paths = entries
    .filter((entry) => !entry.isDirectory())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)));
  await addFiles(remote, listPath, folder, paths.sort());
}

/** Adds one image, labelled with its name. */
export function importImage(remote: Remote, listPath: string, path: string) {
  return addFiles(remote, listPath, dirname(path), [basename(path)]);
}

/** The file, if it is an image or a link to one. */
export async function openImage(path: string): Promise<Blob | undefined> {
  if (!(await stat(path)).isFile()) return undefined;
  const file = await openAsBlob(path);
  return sniffFormat(await file.slice(0, SNIFF_BYTES).bytes()) && file;
}

/** A file that is refused is named, and does not stop the others. */
async function addFiles(remote: Remote, listPath: string, folder: string, paths: string[]) {
  const tally: Tally & { other: number } = { added: 0, duplicates: 0, other: 0 };
  let refused = 0;
  const progress = new ProgressBar(paths.length);
  try {
    for (const [done, path] of paths.entries()) {
      progress.show(done, describeTally(tally));
      const outcome = await addFile(remote, listPath, folder, path);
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
  folder: string,
  path: string,
): Promise<Outcome> {
  const file = await openImage(join(folder, path)).catch((error: Error) => error);
  if (!file) return "other";
  if (file instanceof Error) return { refused: `Cannot read it: ${file.message}` };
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
