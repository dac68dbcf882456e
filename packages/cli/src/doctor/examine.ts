import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { CHECKUP_PATH, type Checkup, PROBE_PATH } from "@selvedge/contract/doctor";
import { connectTo, type RemoteOptions, resultOf, targetOf } from "../remote.ts";
import { checkCache, eventually, probe } from "./cache.ts";
import { causeOf, type Finding, findingsOf, READ_LOGS, REQUEST_MS } from "./finding.ts";
import { judgeOrigin, visitSite } from "./origin.ts";

/** `Date` has whole seconds, and servers cache it. Past this, short TTLs come out wrong. */
const MAX_SKEW_MS = 10_000;

/** Runs every check that can be run, and gives each finding as it comes. */
export async function* examine(
  options: RemoteOptions,
  patienceMs: number,
): AsyncGenerator<Finding> {
  const { url, token } = await targetOf(CHECKUP_PATH, options);
  const workers = findingsOf("workers");
  let checkup: Checkup;
  let roundTrip: [sent: number, received: number];
  try {
    // No token is sent until a Selvedge has answered.
    await eventually(() => probe(new URL(PROBE_PATH, url)), patienceMs);
    const sent = Date.now();
    const headers = { authorization: `Bearer ${token}` };
    const signal = AbortSignal.timeout(REQUEST_MS);
    checkup = await resultOf(await fetch(url, { headers, signal, redirect: "manual" }));
    roundTrip = [sent, Date.now()];
  } catch (error) {
    return yield workers.fault(
      `${url.origin}: ${causeOf(error)}`,
      "Give the URL of the dashboard's host, and its admin token. A new name can take minutes to get its certificate.",
    );
  }

  yield checkup.down.length === 0
    ? workers.ok("Every Worker answers.")
    : workers.fault(`These do not answer: ${checkup.down.join(", ")}.`, READ_LOGS);

  const site = new URL(checkup.site);
  // Behind a route with no origin, only a visitor's request shows the way to the zone's server.
  const origins = checkup.usesZoneOrigin
    ? [await visitSite(site), ...checkup.origins]
    : checkup.origins;
  for (const answer of origins) yield judgeOrigin(answer);
  yield* checkCache(site, checkup.isLocal, () => connectTo(options), patienceMs);

  const images = findingsOf("images");
  yield checkup.imageError
    ? images.fault(checkup.imageError, `On Cloudflare images need Workers Paid. ${READ_LOGS}`)
    : images.ok("A PNG was resized to WebP.");
  yield await checkSandbox(new URL("/mcp", url), token);

  const [sent, received] = roundTrip;
  const own = Math.min(Math.max(checkup.now, sent), received) - checkup.now;
  yield judgeClocks([{ name: "This machine", skewMs: own }, ...origins]);
}

async function checkSandbox(url: URL, token: string): Promise<Finding> {
  const { ok, fault } = findingsOf("sandbox");
  const client = new Client({ name: "selvedge doctor", version: "1" });
  try {
    const requestInit = { headers: { authorization: `Bearer ${token}` } };
    await client.connect(new StreamableHTTPClientTransport(url, { requestInit }));
    const code = "async () => 6 * 7";
    const [block] = (await client.callTool({ name: "search", arguments: { code } })).content;
    const text = block?.type === "text" ? block.text : "no text";
    if (text !== "42") throw new Error(text);
    return ok("A script ran through /mcp.");
  } catch (error) {
    return fault(
      `A script did not run: ${causeOf(error)}`,
      `On Cloudflare, Dynamic Workers need Workers Paid. ${READ_LOGS}`,
    );
  } finally {
    await client.close();
  }
}

function judgeClocks(clocks: { name: string; skewMs?: number }[]): Finding {
  const { ok, fault } = findingsOf("clocks");
  const wrong = clocks.flatMap(({ name, skewMs = 0 }) => {
    const seconds = Math.round(Math.abs(skewMs) / 1000);
    const way = skewMs > 0 ? "ahead of" : "behind";
    return Math.abs(skewMs) > MAX_SKEW_MS ? `${name} is ${seconds} s ${way} Selvedge.` : [];
  });
  return wrong.length === 0
    ? ok(`They agree within ${MAX_SKEW_MS / 1000} s.`)
    : fault(wrong.join(" "), "Turn on NTP there. Ages, expiries and reports go by these clocks.");
}
