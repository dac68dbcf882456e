import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { statSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { extname, join, resolve } from "node:path";
import { LEXICON_FILE, specFile } from "@selvedge/contract/sandbox";
import { FORMAT_VERSION } from "@selvedge/openapi-index";
import { UsageError } from "../errors.ts";
import type { Project } from "../project.ts";
import type { Job, JobReport, LexiconJob } from "./compiler.ts";
import { checkDefaultApi, readStatus, setStatus, specUrl } from "./files.ts";

const COMPILER = join(import.meta.dirname, `compiler${extname(import.meta.filename)}`);
const LOOK_MS = 1000;
/** After a failure. It doubles each time, up to `refresh_seconds`. */
const FIRST_RETRY_MS = 5000;
const LEXICON_RETRY_MS = 3_600_000;

interface Kept {
  job: Job;
  /** Of a document that is a file, when it was last read. */
  modifiedAt?: number | undefined;
  dueAt: number;
  failures: number;
  warnings: string[];
  /** The process that is at work on it. */
  compiler?: ChildProcess | undefined;
}

export interface KeeperOptions {
  /** The MCP Worker's `SPECS`. */
  folder: string;
  warn(message: string): void;
  /** Whether an agent has come. Until then, a site with no APIs of its own fetches no model. */
  isInUse(): boolean;
}

/** Keeps the compiled documents and the lexicon up to date, without ever making the site wait. */
export class SpecKeeper {
  readonly #options: KeeperOptions;
  readonly #timer = setInterval(() => this.#look(), LOOK_MS).unref();
  #kept: Kept[] = [];
  #refreshMs = 0;
  #hasApis = false;

  constructor(options: KeeperOptions) {
    this.#options = options;
  }

  /** Starts on a configuration, and returns before anything is compiled. */
  async follow(project: Project): Promise<void> {
    const { folder } = this.#options;
    const { apis, codemode } = project.config;
    const jobs: Job[] = Object.entries(apis).map(([name, api]) => ({
      name,
      api,
      home: project.folder,
      folder,
    }));
    await this.#dismiss();
    await mkdir(folder, { recursive: true });
    await Promise.all(
      jobs.map(({ name }) => setStatus(join(folder, specFile(name)), { pending: true })),
    );
    const lexicon = await lexiconJob(project, folder);
    this.#refreshMs = codemode.refresh_seconds * 1000;
    this.#hasApis = jobs.length > 0;
    this.#kept = [...jobs, ...(lexicon ? [lexicon] : [])].map((job) => ({
      job,
      dueAt: 0,
      failures: 0,
      warnings: [],
    }));
    this.#look();
  }

  async stop(): Promise<void> {
    clearInterval(this.#timer);
    await this.#dismiss();
  }

  async #dismiss(): Promise<void> {
    const busy = new Set(this.#kept.splice(0).flatMap(({ compiler }) => compiler ?? []));
    await Promise.all(
      [...busy].map((compiler) => compiler.kill("SIGKILL") && once(compiler, "exit")),
    );
  }

  #look(): void {
    const specs: Kept[] = [];
    for (const kept of this.#kept.filter(({ compiler }) => !compiler)) {
      const { job, dueAt } = kept;
      if ("api" in job) {
        const modifiedAt = modifiedTime(specUrl(job.api, job.home));
        if (dueAt <= Date.now() || modifiedAt !== kept.modifiedAt) specs.push(kept);
        kept.modifiedAt = modifiedAt;
      } else if (dueAt <= Date.now() && (this.#hasApis || this.#options.isInUse())) {
        this.#compile([kept]);
      }
    }
    if (specs.length > 0) this.#compile(specs);
  }

  #compile(all: Kept[]): void {
    const compiler = runCompiler(
      all.map(({ job }) => job),
      ({ name, failed, warnings }) => {
        const kept = all.find(({ job }) => job.name === name);
        if (!kept || !this.#kept.includes(kept)) return;
        for (const warning of warnings)
          if (!kept.warnings.includes(warning)) this.#options.warn(warning);
        const failures = failed ? kept.failures + 1 : 0;
        const specMs = Math.min(
          this.#refreshMs,
          failed ? FIRST_RETRY_MS * 2 ** kept.failures : Infinity,
        );
        const lexiconMs = failed ? LEXICON_RETRY_MS : Infinity;
        const dueAt = Date.now() + (name === LEXICON_FILE ? lexiconMs : specMs);
        Object.assign(kept, { failures, warnings, dueAt, compiler: undefined });
      },
    );
    for (const kept of all) kept.compiler = compiler;
  }
}

/** For a deployment: compiles everything once, and refuses a document that cannot be had. */
export async function compileAll(project: Project, folder: string): Promise<void> {
  checkDefaultApi(project.config);
  const specs = Object.entries(project.config.apis).map(([name, api]) => ({
    name,
    api,
    home: project.folder,
    folder,
  }));
  const lexicon = await lexiconJob(project, folder);
  if (lexicon) console.log("Preparing the model for search takes about two minutes.");
  const reports: JobReport[] = [];
  await once(
    runCompiler([...specs, ...(lexicon ? [lexicon] : [])], (report) => reports.push(report)),
    "close",
  );
  const fault = reports.find(({ name, failed }) => failed && name !== LEXICON_FILE);
  if (fault) throw new UsageError(fault.warnings.join("\n"));
  for (const warning of reports.flatMap(({ warnings }) => warnings)) console.warn(warning);
}

/** Each job is reported once, even if the process dies. */
function runCompiler(jobs: Job[], onReport: (report: JobReport) => void): ChildProcess {
  const open = new Set(jobs.map(({ name }) => name));
  const report = (outcome: JobReport) => open.delete(outcome.name) && onReport(outcome);
  // Optimising the model's runtime would halve its time, and take 300 MB more memory.
  const execArgv = ["--liftoff-only"];
  const compiler = fork(COMPILER, { execArgv, stdio: ["ignore", "ignore", "ignore", "ipc"] })
    .on("message", report)
    .on("error", () => {}) // "close" follows.
    .on("close", (code, signal) => {
      for (const name of open)
        report({
          name,
          failed: true,
          warnings: [`${name}: the compiler ended with ${signal ?? code}`],
        });
    });
  compiler.send(jobs);
  return compiler;
}

/** Sets the lexicon's status, and gives the job that makes it, if one is needed. */
async function lexiconJob(
  { config, folder: home, env }: Project,
  folder: string,
): Promise<LexiconJob | undefined> {
  const { model } = config.codemode;
  const file = join(folder, LEXICON_FILE);
  const place = model ? resolve(home, model) : undefined;
  const version = `${FORMAT_VERSION} ${place ?? "hub"}`;
  const status = await readStatus(file);
  if (model !== false && status && "version" in status && status.version === version)
    return undefined;
  const isOff = model === false || (!model && /^(1|true)$/i.test(env.HF_HUB_OFFLINE ?? ""));
  await setStatus(file, {
    error: isOff ? "no model is in use" : "the model is still being prepared",
  });
  return isOff ? undefined : { name: LEXICON_FILE, model: place, version, folder };
}

function modifiedTime(url: URL): number | undefined {
  try {
    return url.protocol === "file:" ? statSync(url).mtimeMs : undefined;
  } catch {
    return undefined;
  }
}
