import { setTimeout } from "node:timers/promises";
import { PROBE_HEADER, PROBE_PATH } from "@selvedge/contract/doctor";
import type { Remote } from "../remote.ts";
import { causeOf, type Finding, findingsOf, REQUEST_MS } from "./finding.ts";

const POLL_MS = 250;
const STORE_MS = 8_000;
/** Twice the time in which a change is meant to hold. */
const PURGE_MS = 10_000;

/** The ID of the probe's cache entry. It is new each time that the entry is made. */
export async function probe(url: URL): Promise<string> {
  const signal = AbortSignal.timeout(REQUEST_MS);
  const response = await fetch(url, { signal, redirect: "manual" });
  await response.body?.cancel();
  const id = response.headers.get(PROBE_HEADER);
  if (!id) throw new Error(`it answered ${response.status}, and not as Selvedge`);
  return id;
}

/** Tries until it succeeds. When the time is over, the last failure stands. */
export async function eventually<T>(attempt: () => Promise<T>, ms: number): Promise<T> {
  for (const end = Date.now() + ms; Date.now() < end; await setTimeout(POLL_MS)) {
    try {
      return await attempt();
    } catch {}
  }
  return attempt();
}

/** Whether the site's own host stores a response, and whether a purge then removes it. */
export async function* checkCache(
  site: URL,
  isLocal: boolean,
  connect: () => Promise<Remote>,
  patienceMs: number,
): AsyncGenerator<Finding> {
  const [cache, purge] = [findingsOf("cache"), findingsOf("purge")];
  const url = new URL(PROBE_PATH, site);
  let stored: string;
  try {
    stored = await eventually(() => probe(url), patienceMs);
  } catch (error) {
    return yield cache.fault(
      `${url} does not reach Selvedge: ${causeOf(error)}`,
      "A route needs a proxied DNS record, and must cover /_edge/. Access and challenges must let it through.",
    );
  }

  try {
    await eventually(async () => {
      const before = stored;
      stored = await probe(url);
      if (stored !== before) throw new Error("each request made it anew");
    }, STORE_MS);
    yield cache.ok(`${site.host} stores a response, and serves it again.`);
  } catch (error) {
    return yield cache.fault(
      `${site.host} stores nothing, so no purge was tried: ${causeOf(error)}`,
      isLocal
        ? "See that the data folder's disk has room, and that cache/ can be written."
        : "The Cache API may store nothing on workers.dev or behind Access. Use a route or a domain without Access.",
    );
  }

  try {
    const remote = await connect();
    await remote.call(`${remote.zonePath}/purge_cache`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ files: [url] }),
    });
    const purged = Date.now();
    await eventually(async () => {
      if ((await probe(url)) === stored) throw new Error(`it is still there after ${PURGE_MS} ms`);
    }, PURGE_MS);
    yield purge.ok(`It arrived within ${Date.now() - purged} ms.`);
  } catch (error) {
    yield purge.fault(
      `The probe was not purged: ${causeOf(error)}`,
      "Look for zone.sync_failed in the gateway's log, and for another cache in front of Selvedge.",
    );
  }
}
