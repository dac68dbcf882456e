import { WorkerEntrypoint } from "cloudflare:workers";
import type { Env } from "./env.ts";
import { flushRecords } from "./stages/record/index.ts";
import { syncCounters } from "./stages/rules/counter-sync.ts";

const POLL_MS = 50;
/** How long a stop waits for responses that have not begun. */
const DRAIN_MS = 3_000;

let unanswered = 0;

export async function counted(serve: () => Promise<Response>): Promise<Response> {
  unanswered++;
  try {
    return await serve();
  } finally {
    unanswered--;
  }
}

/** Reached only through a private socket of `selvedge start`, which calls it to stop cleanly. */
export class Lifecycle extends WorkerEntrypoint<Env> {
  /** Answers at once, so that the caller may close the port, and ends its body when drained. */
  override fetch(): Response {
    const { readable, writable } = new IdentityTransformStream();
    const writer = writable.getWriter();
    const drained = writer.write(new TextEncoder().encode("draining\n")).then(() => this.#drain());
    this.ctx.waitUntil(drained.finally(() => writer.close()));
    return new Response(readable);
  }

  async #drain(): Promise<void> {
    const deadline = Date.now() + DRAIN_MS;
    do await scheduler.wait(POLL_MS);
    while (unanswered > 0 && Date.now() < deadline);
    const { env } = this;
    await Promise.allSettled([flushRecords(env), syncCounters(env), env.SPEEDTEST.flush()]);
  }
}
