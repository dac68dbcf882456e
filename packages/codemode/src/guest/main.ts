import { WorkerEntrypoint } from "cloudflare:workers";
import { type Host, type Job, type Outcome, SCRIPT_MODULE } from "../sandbox/protocol.ts";
import { serialise } from "../serialise.ts";
import { within } from "../timing.ts";
import { captureConsole } from "./console.ts";
import { describeError } from "./errors.ts";
import { defineExecuteGlobals } from "./execute-globals.ts";
import { unwrap } from "./namespace.ts";
import { defineSearchGlobals } from "./search-globals.ts";
import { letStringifyTakeCycles } from "./stringify.ts";

// This runs in the script's isolate, for the script's convenience. The host relies on none of it.

/** The guest gives up this much before the host does, so that logs and a line number get back. */
const HEAD_START_MS = 150;
const LOOPS_PER_CLOCK_READ = 256;

type Script = (tick: () => void) => Promise<unknown>;

export default class Guest extends WorkerEntrypoint {
  async run(job: Omit<Job, "script">, host: Host): Promise<Outcome> {
    const { globals, timeoutMs } = job;
    const notices = new Set<string>();
    const readLogs = captureConsole();
    const waiting =
      globals.tool === "execute" ? defineExecuteGlobals(globals, host, notices) : () => [];
    const refOf =
      globals.tool === "search" ? await defineSearchGlobals(globals, notices) : undefined;
    if (refOf) letStringifyTakeCycles(job.maxResultLength, refOf, notices);
    const { default: script }: { default: Script } = await import(SCRIPT_MODULE);
    globalThis.fetch = () => {
      throw new Error("Scripts have no network: use api.request in the execute tool");
    };

    // Tells the host that from here on the script's own time counts.
    unwrap(await host({ type: "start" }));
    const allowedMs = timeoutMs - HEAD_START_MS;
    const report = (outcome: Outcome) => ({ ...outcome, logs: readLogs(), notices: [...notices] });
    try {
      const value = await within(allowedMs, invoke(script, loopGuard(allowedMs, timeoutMs)), () => {
        const cause = waiting().join(" and ") || "a promise that never settled";
        throw new Error(`Timed out after ${timeoutMs} ms, waiting for ${cause}`);
      });
      if (value === undefined) notices.add("The script returned nothing.");
      if (waiting().length > 0) {
        notices.add(
          `The script returned before ${waiting().join(" and ")} answered, so the rest of that work was dropped. Await every call.`,
        );
      }
      const result = serialise(value, job.maxResultLength, refOf);
      for (const notice of result.notices) notices.add(notice);
      return report({ json: result.json });
    } catch (error) {
      return report({ error: describeError(error, globals) });
    }
  }
}

async function invoke(script: Script, tick: () => void): Promise<unknown> {
  const value = await script(tick);
  // Some agents expect the globals as an argument: `async ({ api }) => …`.
  return typeof value === "function" ? value(globalThis) : value;
}

/**
 * Stops an endless loop without the sandbox being killed. On Cloudflare the clock stands still
 * while code runs, and the CPU limit does this job instead.
 */
function loopGuard(allowedMs: number, timeoutMs: number): () => void {
  const { now } = Date;
  const deadline = now() + allowedMs;
  let countdown = LOOPS_PER_CLOCK_READ;
  return () => {
    if (--countdown > 0) return;
    // Once late it throws every time, so that a `catch` inside an outer loop cannot carry on.
    if (now() >= deadline) throw new Error(`Timed out after ${timeoutMs} ms in a loop`);
    countdown = LOOPS_PER_CLOCK_READ;
  };
}
