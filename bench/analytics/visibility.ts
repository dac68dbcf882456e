import { setTimeout } from "node:timers/promises";
import { startSelvedge } from "@selvedge/testing";
import { median } from "../measure.ts";
import { figure, section, target } from "../report.ts";

const REQUESTS = 20;
const POLL_MS = 20;

/** Wall time from a response to its request being counted by the API. */
export async function measureVisibility(): Promise<void> {
  const selvedge = await startSelvedge({ processes: ["analytics"] });
  const counted = async () =>
    (await selvedge.api("GET", "Z/analytics/http")).result.rows[0].requests;
  try {
    const delays = [];
    for (let sent = 1; sent <= REQUESTS; sent++) {
      await (await fetch(selvedge.url)).text();
      const answered = performance.now();
      while ((await counted()) < sent) await setTimeout(POLL_MS);
      delays.push(performance.now() - answered);
    }
    section("Until a request shows in the API");
    figure("median", median(delays), "ms");
    target(`slowest of ${REQUESTS}`, Math.max(...delays), { atMost: 2000 }, "ms");
  } finally {
    await selvedge.stop();
  }
}
