import { waitUntil } from "cloudflare:workers";
import { sleep } from "../timing.ts";
import { checkOutcome } from "./outcome.ts";
import { type Lease, Pool } from "./pool.ts";
import type { Host, Job, Outcome, Sandbox } from "./protocol.ts";

export interface Task {
  job: Job;
  /** Serves the guest's messages for as long as the capability lasts. */
  host: Host;
  readArchive(digest: string): Promise<Uint8Array>;
  /** Ends the task early. */
  signal?: AbortSignal | undefined;
}

/** A script waits for a place this much longer than another script may run. */
const EXTRA_WAIT_MS = 20_000;
const POLL_MS = 20;
/** A sandbox that was lost is passed over for this long, while it starts again. */
const REST_MS = 500;

const failure = (message: string): Outcome => ({ error: { message } });

const CANCELLED = failure("The client cancelled the call.");
const NOT_RUN = failure("The sandbox is busy or unavailable, so the script was not run.");
const LOST = failure(
  "The sandbox was stopped while the script ran, most likely for using too much memory.",
);
const stalled = ({ timeoutMs }: Job) =>
  failure(
    `Timed out after ${timeoutMs} ms without yielding. Look for a regular expression that backtracks, or for work on very large values.`,
  );

/** Finds each script a place to run, and holds it to its deadline from outside the sandbox. */
export class Supervisor {
  readonly #pool: Pool;

  constructor(sandboxes: Sandbox | Sandbox[]) {
    this.#pool = new Pool(sandboxes);
  }

  async run(task: Task): Promise<Outcome> {
    const { timeoutMs } = task.job;
    const startBy = Date.now() + timeoutMs + EXTRA_WAIT_MS;
    while (Date.now() < startBy) {
      if (task.signal?.aborted) return CANCELLED;
      const lease = this.#pool.lease(startBy + timeoutMs);
      const outcome = lease && (await submit(task, lease, startBy));
      if (outcome) return outcome;
      await sleep(POLL_MS);
    }
    return NOT_RUN;
  }
}

/** Gives `undefined` if the script never started, and so can be sent elsewhere. */
async function submit(task: Task, lease: Lease, startBy: number): Promise<Outcome | undefined> {
  const { job } = task;
  const { promise: ended, resolve: end } = Promise.withResolvers<Outcome | undefined>();
  let timer = setTimeout(() => end(undefined), startBy - Date.now());
  let state: "sent" | "started" | "ended" = "sent";

  const host: Host = async (message) => {
    if (state === "ended") return { error: { message: "This call has ended" } };
    if (state === "sent") {
      state = "started";
      clearTimeout(timer);
      timer = setTimeout(() => end(stalled(job)), job.timeoutMs);
    }
    return task.host(message);
  };

  async function occupy(): Promise<void> {
    try {
      end(checkOutcome(await lease.sandbox.run(job, host, task.readArchive), job));
      lease.until = Date.now();
    } catch {
      end(state === "started" ? LOST : undefined);
      lease.until = Date.now() + REST_MS;
    }
  }

  task.signal?.addEventListener("abort", () => end(CANCELLED));
  // A script that is late or cancelled keeps its place until it has really stopped.
  waitUntil(occupy());
  const outcome = await ended;
  state = "ended";
  clearTimeout(timer);
  return outcome;
}
