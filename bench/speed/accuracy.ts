import { once } from "node:events";
import { connect } from "node:net";
import type { Summary } from "@selvedge/speed-test";
import { launchBrowser, runCli, type TestSelvedge } from "@selvedge/testing";
import { interleave } from "../measure.ts";
import { figure, section, target } from "../report.ts";
import { startBareNode } from "./peers.ts";
import { startShapedLink } from "./shaped-link.ts";

const RATES_MBIT = [10, 100, 500];
const ROUND_TRIP_MS = 20;
/** A new browser keeps two cores busy for a moment, which a visitor's does not. */
const BROWSER_START_MS = 2000;

async function inChromium(origin: string): Promise<Summary> {
  const browser = await launchBrowser();
  try {
    const page = await browser.newPage();
    await page.goto(`${origin}/_edge/speed`);
    await page.waitForTimeout(BROWSER_START_MS);
    const submitted = page.waitForRequest("**/_edge/speed/results", { timeout: 180_000 });
    await page.getByRole("button", { name: "Start" }).click();
    return (await submitted).postDataJSON();
  } finally {
    await browser.close();
  }
}

async function inCli(origin: string): Promise<Summary> {
  const { code, stdout, stderr } = await runCli(["speed", origin, "--json"]);
  if (code !== 0) throw new Error(stderr);
  return JSON.parse(stdout).summary;
}

/** The least that any server could show: the relay's own work, and a request's time on the wire. */
async function floorMs(mbit: number): Promise<number> {
  const node = await startBareNode();
  const link = await startShapedLink(node.url, mbit * 1e6, ROUND_TRIP_MS);
  const socket = connect({
    host: "127.0.0.1",
    port: Number(new URL(link.url).port),
    noDelay: true,
  });
  const { ping } = await interleave(20, {
    async ping() {
      const sent = performance.now();
      socket.write("GET /?bytes=0 HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n");
      await once(socket, "data");
      return performance.now() - sent;
    },
  });
  socket.destroy();
  await link.close();
  node.stop();
  return ping;
}

export async function measureAccuracy(selvedge: TestSelvedge): Promise<void> {
  for (const mbit of RATES_MBIT) {
    section(`Speed test through a link of ${mbit} Mbit/s with ${ROUND_TRIP_MS} ms added`);
    figure("latency of a bare socket to bare Node", await floorMs(mbit), "ms");
    const link = await startShapedLink(selvedge.url, mbit * 1e6, ROUND_TRIP_MS);
    for (const [client, run] of Object.entries({ page: inChromium, CLI: inCli })) {
      const {
        downloadBps = 0,
        uploadBps = 0,
        latencyMs = 0,
        downloadLatencyMs = 0,
      } = await run(link.url);
      for (const [direction, bps] of Object.entries({ download: downloadBps, upload: uploadBps })) {
        const error = Math.abs(bps / 1e6 / mbit - 1) * 100;
        target(
          `${client}: ${direction} of ${(bps / 1e6).toPrecision(3)} Mbit/s is off by`,
          error,
          { atMost: 5 },
          "%",
        );
      }
      target(
        `${client}: latency of ${latencyMs.toFixed(1)} ms is off by`,
        Math.abs(latencyMs - ROUND_TRIP_MS),
        { atMost: 3 },
        "ms",
      );
      figure(`${client}: latency while downloading`, downloadLatencyMs, "ms");
    }
    await link.close();
  }
}
