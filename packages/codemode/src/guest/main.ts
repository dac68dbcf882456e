import { WorkerEntrypoint } from "cloudflare:workers";
import { MAX_KEPT_BYTES } from "../limits.ts";
import {
  BUFFER_MODULE,
  type Host,
  type Job,
  type Outcome,
  SCRIPT_MODULE,
} from "../sandbox/protocol.ts";
import { serialise } from "../serialise.ts";
import { within } from "../timing.ts";
import { captureConsole } from "./console.ts";
import { describeError } from "./errors.ts";
import { defineExecuteGlobals } from "./execute-globals.ts";
import { HostLink, storeOver } from "./host-link.ts";
import { imageCollector } from "./images.ts";
import { namespace, unwrap } from "./namespace.ts";
import { defineSearchGlobals } from "./search-globals.ts";
import { letStringifyTakeCycles } from "./stringify.ts";
import { playTape } from "./tape.ts";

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
    const link = new HostLink(host);
    const store = namespace(
      "store",
      storeOver(link),
      "Use store.get(key) or store.set(key, value).",
    );
    Object.assign(globalThis, { store });
    if (globals.tool === "execute") defineExecuteGlobals(globals, link, notices);
    const refOf =
      globals.tool === "search" ? await defineSearchGlobals(globals, notices) : undefined;
    if (refOf) letStringifyTakeCycles(job.maxResultLength, refOf, notices);
    await import(BUFFER_MODULE);
    const { default: script }: { default: Script } = await import(SCRIPT_MODULE);
    globalThis.fetch = () => {
      throw new Error("Scripts have no network: use api.request in the execute tool");
    };

    // Tells the host that from here on the script's own time counts.
    unwrap(await host({ type: "start" }));
    const allowedMs = timeoutMs - HEAD_START_MS;
    const tick = loopGuard(allowedMs, timeoutMs);
    const tape = globals.tool === "execute" ? globals.tape : undefined;
    if (tape) playTape(tape);
    const report = (outcome: Outcome) => ({
      ...outcome,
      tape,
      logs: readLogs(),
      notices: [...notices],
    });
    try {
      const value = await within(
        allowedMs,
        Promise.race([invoke(script, tick), link.paused]),
        () => {
          const cause = link.waiting || "a promise that never settled";
          throw new Error(`Timed out after ${timeoutMs} ms, waiting for ${cause}`);
        },
      );
      if (value === undefined) notices.add("The script returned nothing.");
      if (link.waiting) {
        notices.add(
          `The script returned before ${link.waiting} answered, so the rest of that work was dropped. Await every call.`,
        );
      }
      const { images, standIn } = imageCollector();
      const result = serialise(value, job.maxResultLength, { nameOf: refOf, standIn });
      for (const notice of result.notices) notices.add(notice);
      // A search can simply be run again.
      const whole = result.isCut && !refOf ? serialise(value, MAX_KEPT_BYTES) : undefined;
      return report({ json: result.json, images, whole: whole?.isCut ? undefined : whole?.json });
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
