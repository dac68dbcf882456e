import { setPriority } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { LEXICON_FILE } from "@selvedge/contract/sandbox";
import { replaceFile, setStatus } from "./files.ts";
import { makeLexicon } from "./model.ts";
import { reasonOf } from "./sources.ts";
import { refreshSpec, type SpecJob } from "./specs.ts";

// A process of its own: this work would stall the CLI's, and its memory is given back at the end.

export interface LexiconJob {
  name: typeof LEXICON_FILE;
  /** The default is the hub's. */
  model: string | undefined;
  version: string;
  folder: string;
}

export type Job = SpecJob | LexiconJob;

export interface JobReport {
  name: string;
  failed: boolean;
  warnings: string[];
}

async function refreshLexicon({ model, version, folder }: LexiconJob) {
  const file = join(folder, LEXICON_FILE);
  try {
    setPriority(19);
    await replaceFile(file, gzipSync(await makeLexicon(model), { level: 1 }));
    await setStatus(file, { version });
    return { failed: false, warnings: [] };
  } catch (error) {
    await setStatus(file, { error: "the model could not be loaded" });
    return {
      failed: true,
      warnings: [`codemode.model: ${reasonOf(error)}; search uses words alone`],
    };
  }
}

process.once("disconnect", () => process.exit());
process.once("message", async (jobs: Job[]) => {
  const reported = jobs.map(async (job) => {
    const outcome = await ("api" in job ? refreshSpec(job) : refreshLexicon(job));
    await new Promise((sent) => process.send?.({ name: job.name, ...outcome }, sent));
  });
  await Promise.all(reported);
  process.exit();
});
