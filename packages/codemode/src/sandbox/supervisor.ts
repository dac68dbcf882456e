import { MAX_CONCURRENT } from "../limits.ts";
import { sleep } from "../timing.ts";
import { type Ending, explain, type Run } from "./ending.ts";
import { type Host, type Job, type Outcome, type Sandbox, WAIT } from "./protocol.ts";
import { Slots } from "./slots.ts";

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

/** On top of another script's deadline: the time a killed sandbox gets to come back. */
const RESTART_MS = 20_000;
const POLL_MS = 100;
const MAX_START_DELAYS = 4;

const patienceFor = ({ job }: Task) => job.timeoutMs + RESTART_MS;

const BUSY = { error: { message: "Too many scripts are running, so this one was not run." } };

/**
 * Holds scripts to their deadline from outside the sandbox. A local sandbox is one thread, which a
 * runaway stalls until a watchdog kills it. Scripts that were waiting then start in its successor,
 * and those that had started but written nothing are run again.
 */
export class Supervisor {
  readonly #sandbox: Sandbox;
  readonly #running = new Set<Run>();
  readonly #slots = {
    search: new Slots(MAX_CONCURRENT.search),
    execute: new Slots(MAX_CONCURRENT.execute),
    rerun: new Slots(1),
  };
  #starts = 0;

  constructor(sandbox: Sandbox) {
    this.#sandbox = sandbox;
  }

  async run(task: Task): Promise<Outcome> {
    const slots = this.#slots[task.job.globals.tool];
    return (await slots.hold(patienceFor(task), () => this.#runOrRerun(task))) ?? BUSY;
  }

  async #runOrRerun(task: Task): Promise<Outcome> {
    const first = await this.#runOnce(task);
    if (first.ending.type !== "lost" || !first.run.shared || !task.rewind()) {
      return explain(first.ending, first.run, task.job);
    }
    // Lets the others notice the loss. Then one at a time, or its cause would take them all again.
    await sleep(POLL_MS);
    const second = await this.#slots.rerun.hold(patienceFor(task), () => this.#runOnce(task));
    const { ending, run } = second ?? first;
    return explain(ending, run, task.job);
  }

  /** Waits for the sandbox, if need be, and runs the script at most once. */
  async #runOnce(task: Task): Promise<{ run: Run; ending: Ending }> {
    const startBy = Date.now() + patienceFor(task);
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
