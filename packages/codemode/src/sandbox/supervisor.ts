import { z } from "zod";
import { clip } from "../failure.ts";
import { MAX_LOG_LENGTH } from "../limits.ts";
import { sleep } from "../timing.ts";
import { type Host, type Job, type Outcome, type Sandbox, WAIT } from "./protocol.ts";

export interface Task {
  job: Job;
  /** Serves the guest's messages for as long as the capability lasts. */
  host: Host;
  readArchive(digest: string): Promise<Uint8Array>;
  /** Prepares to run the script again from its start. False if that would repeat a write. */
  rewind(): boolean;
  /** Ends the task early. */
  signal?: AbortSignal | undefined;
}

interface Run {
  started: boolean;
  /** Another script ran at the same time, and so may be the cause of a stall or a crash. */
  shared: boolean;
}

type Ending = { type: "done"; outcome: unknown } | { type: "late" | "lost" | "cancelled" };

/** On top of another script's deadline: the time a killed sandbox gets to come back. */
const RESTART_MS = 20_000;
const POLL_MS = 100;
const MAX_START_DELAYS = 4;

const CROWDED = "Another script shared the sandbox and may be the cause, so trying again may work.";

/**
 * Holds scripts to their deadline from outside the sandbox. A local sandbox is one thread, which a
 * runaway stalls until a watchdog kills it. Scripts that were waiting then start in its successor,
 * and those that had started but written nothing are run again.
 */
export class Supervisor {
  readonly #sandbox: Sandbox;
  readonly #running = new Set<Run>();
  #starts = 0;
  #rerunUntil = 0;

  constructor(sandbox: Sandbox) {
    this.#sandbox = sandbox;
  }

  async run(task: Task): Promise<Outcome> {
    const first = await this.#runOnce(task);
    if (first.ending.type !== "lost" || !first.run.shared || !task.rewind()) {
      return explain(first.ending, first.run, task.job);
    }
    // One at a time, or the script that brought the sandbox down would take the others again.
    do await sleep(POLL_MS);
    while (Date.now() < this.#rerunUntil);
    this.#rerunUntil = Date.now() + task.job.timeoutMs + RESTART_MS;
    const second = await this.#runOnce(task);
    this.#rerunUntil = 0;
    return explain(second.ending, second.run, task.job);
  }

  /** Waits for the sandbox, if need be, and runs the script at most once. */
  async #runOnce(task: Task): Promise<{ run: Run; ending: Ending }> {
    const startBy = Date.now() + task.job.timeoutMs + RESTART_MS;
    for (;;) {
      const run: Run = { started: false, shared: false };
      const ending = await this.#submit(task, run, startBy);
      if (run.started || ending.type !== "lost" || Date.now() >= startBy) return { run, ending };
      await sleep(POLL_MS);
    }
  }

  async #submit(task: Task, run: Run, startBy: number): Promise<Ending> {
    if (task.signal?.aborted) return { type: "cancelled" };
    const { promise: ended, resolve: end } = Promise.withResolvers<Ending>();
    const endIn = (ms: number) => setTimeout(() => end({ type: "late" }), ms);
    let timer = endIn(startBy - Date.now());
    let revoked = false;
    const startsSeen: number[] = [];

    const host: Host = async (message) => {
      if (revoked) return { error: { message: "This call has ended" } };
      if (!run.started) {
        // A script that has just started may be stalling the sandbox. One more round trip shows it.
        const settled = this.#running.size === 0 || startsSeen.at(-1) === this.#starts;
        if (!settled && startsSeen.push(this.#starts) <= MAX_START_DELAYS) return { value: WAIT };
        this.#starts++;
        run.started = true;
        this.#running.add(run);
        if (this.#running.size > 1) for (const other of this.#running) other.shared = true;
        clearTimeout(timer);
        timer = endIn(task.job.timeoutMs);
      }
      return task.host(message);
    };

    task.signal?.addEventListener("abort", () => end({ type: "cancelled" }));
    const send = async () => this.#sandbox.run(task.job, host, task.readArchive);
    send().then(
      (outcome) => end({ type: "done", outcome }),
      () => end({ type: "lost" }),
    );
    const ending = await ended;
    revoked = true;
    clearTimeout(timer);
    this.#running.delete(run);
    return ending;
  }
}

const text = z.string().transform((value) => clip(value, MAX_LOG_LENGTH + 100));

// A script shares its globals with the guest, so nothing that comes back is taken on trust.
const outcomeSchema = z.object({
  json: z.string().optional(),
  error: z.object({ message: text, line: z.int().optional() }).optional(),
  logs: text.optional(),
  notices: z.array(text).max(8).optional(),
});

function explain(ending: Ending, run: Run, job: Job): Outcome {
  const failure = (message: string) => ({
    error: { message: run.shared ? `${message} ${CROWDED}` : message },
  });
  if (ending.type === "done") {
    const { data } = outcomeSchema.safeParse(ending.outcome);
    const valid = data?.error || (data?.json && data.json.length <= job.maxResultLength);
    return valid ? data : { error: { message: "The script broke the sandbox's own runtime." } };
  }
  if (ending.type === "cancelled") return { error: { message: "The client cancelled the call." } };
  if (!run.started) return failure("The sandbox is unavailable, so the script was not run.");
  return failure(
    ending.type === "late"
      ? `Timed out after ${job.timeoutMs} ms without yielding. Look for a regular expression that backtracks, or for work on very large values.`
      : "The sandbox was stopped while the script ran, most likely for using too much memory.",
  );
}
