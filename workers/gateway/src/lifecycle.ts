import { WorkerEntrypoint } from "cloudflare:workers";
import { configOf } from "@selvedge/config";
import { streamFrom } from "@selvedge/platform/streams";
import { analyze } from "./analysis.ts";
import { cacheOf } from "./cache.ts";
import type { Env } from "./env.ts";
import { takeCounts } from "./observe.ts";
import { flushRecords } from "./stages/record/index.ts";
import { flushCounters } from "./stages/rules/shared-counters.ts";
import { refreshZone } from "./zone/sync.ts";

const POLL_MS = 50;
/** The part of its time that a drain keeps for saving, if some responses have not begun by then. */
const SAVE_MS = 2_500;
/** How long requests are gathered before the signal, at most, and how long they wait after it. */
const GATHER_MS = 500;
const SIGNAL_MS = 150;
/** No visitor waits for this answer, so it may outlast a busy API. */
const REFRESH_DEADLINE_MS = 10_000;

let unanswered = 0;
let isHolding = false;

export async function counted(serve: () => Promise<Response>): Promise<Response> {
  unanswered++;
  try {
    while (isHolding) await scheduler.wait(POLL_MS);
    return await serve();
  } finally {
    unanswered--;
  }
}

/** Reached only through a private socket of `selvedge start`. */
export class Lifecycle extends WorkerEntrypoint<Env> {
  override async fetch(request: Request): Promise<Response> {
    const { env } = this;
    const { pathname, searchParams } = new URL(request.url);
    switch (pathname) {
      case "/drain":
        return this.#drain(Number(searchParams.get("within")));
      case "/counts":
        return Response.json(takeCounts());
      case "/analyze":
        return Response.json(await analyze(await request.json(), env, this.ctx));
      case "/invalidate":
        await cacheOf({ env, config: configOf(env) }).invalidate(await request.json());
        return new Response();
      default:
        await refreshZone(env, REFRESH_DEADLINE_MS);
        return new Response();
    }
  }

  /**
   * Answers when the caller should send SIGTERM, and ends its body, the last counts, when all is
   * saved. That signal closes each connection that is between requests, just as a busy client sends
   * its next. So requests are held until then: their answers say that the connection will close.
   */
  async #drain(withinMs: number): Promise<Response> {
    isHolding = true;
    const gatherUntil = Date.now() + GATHER_MS;
    for (let before = -1; unanswered !== before && Date.now() < gatherUntil; ) {
      before = unanswered;
      await scheduler.wait(POLL_MS);
    }
    const { stream, finished } = streamFrom(undefined, async (writer) => {
      const encoder = new TextEncoder();
      await writer.write(encoder.encode("\n"));
      await scheduler.wait(SIGNAL_MS);
      isHolding = false;
      const deadline = Date.now() + withinMs - SAVE_MS;
      while (unanswered > 0 && Date.now() < deadline) await scheduler.wait(POLL_MS);
      const { env } = this;
      await Promise.allSettled([flushRecords(env), flushCounters(env), env.SPEEDTEST.flush()]);
      await writer.write(encoder.encode(JSON.stringify(takeCounts())));
    });
    this.ctx.waitUntil(finished);
    return new Response(stream);
  }
}
