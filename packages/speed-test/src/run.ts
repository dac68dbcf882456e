import Engine, { type MeasurementConfig } from "@cloudflare/speedtest";
import { fetchMeta, type SpeedMeta } from "./meta.ts";
import { MIN_TEST_BYTES, planTest } from "./plan.ts";
import { type SpeedReport, toReport } from "./report.ts";

/** The smallest transfer takes this long at 13 kbit/s; past it, the link counts as stalled. */
const STALL_MS = 60_000;
/** Transfers that take this long have filled the link, and need not grow. */
const FULL_LINK_MS = 1000;
const OVER_BUDGET = "This address has used its data budget for speed tests. Try again in an hour.";

export interface Progress {
  report: SpeedReport;
  step: MeasurementConfig;
  /** From 0 to 1. It jumps ahead when a full link makes larger sizes unnecessary. */
  done: number;
}

export interface TestOptions {
  origin: string;
  meta: SpeedMeta;
  /** The most data to move, if less than the client's budget. */
  maxTotalBytes?: number;
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** Runs one test. It rejects at the first failed transfer, or with the signal's reason. */
export async function runSpeedTest(options: TestOptions): Promise<SpeedReport> {
  const { origin, meta, maxTotalBytes = Infinity, signal, onProgress } = options;
  signal?.throwIfAborted();
  const remainingBytes = meta.remainingBytes ?? Infinity;
  if (remainingBytes < MIN_TEST_BYTES) throw new Error(OVER_BUDGET);
  const { measurements, shortened } = planTest({
    packetLoss: meta.turn !== undefined,
    maxTotalBytes: Math.min(maxTotalBytes, remainingBytes),
  });
  const engine = new Engine({
    autoStart: false,
    measurements,
    // Left at their defaults, these three would send traffic and results to Cloudflare.
    downloadApiUrl: new URL("/__down", origin).href,
    uploadApiUrl: new URL("/__up", origin).href,
    logAimApiUrl: null,
    turnServerUri: meta.turn?.server ?? null,
    turnServerUser: meta.turn?.username ?? null,
    turnServerPass: meta.turn?.credential ?? null,
    bandwidthFinishRequestDuration: FULL_LINK_MS,
    abortRequestDuration: STALL_MS,
    // The last 20 probes count. At this pace they fall within the largest transfers on any link.
    loadedLatencyThrottle: 100,
    loadedRequestMinDuration: 30,
  });

  const { promise, resolve, reject } = Promise.withResolvers<unknown>();
  let step: MeasurementConfig | undefined;
  engine.onPhaseChange = ({ measurement, measurementId }) => {
    step = measurement;
    const done = measurementId / measurements.length;
    engine.onResultsChange = () =>
      onProgress?.({ report: toReport(engine.results), step: measurement, done });
  };
  engine.onFinish = resolve;
  engine.onError = (message) => {
    // An unreachable TURN server costs the test one figure, and no more.
    if (step?.type === "packetLoss") return;
    engine.pause();
    explain(message, origin, step).then(reject, reject);
  };
  signal?.addEventListener("abort", () => reject(signal.reason));

  try {
    engine.play();
    await promise;
    const report = toReport(engine.results);
    const filledLink = [report.download, report.upload].every(
      (transfers) => (transfers.at(-1)?.durationMs ?? 0) > FULL_LINK_MS,
    );
    return { ...report, limitedByData: shortened && !filledLink };
  } finally {
    engine.onResultsChange = engine.onPhaseChange = () => {};
    engine.pause();
  }
}

/** The library says only that a request failed. The server may know why, or be gone. */
async function explain(message: string, origin: string, step?: MeasurementConfig): Promise<Error> {
  const { remainingBytes } = await fetchMeta(origin);
  const needed = step && "bytes" in step ? step.bytes : 0;
  return new Error(needed > (remainingBytes ?? Infinity) ? OVER_BUDGET : message);
}

/** Stores a finished test's summary on the server that was tested. */
export async function submitResult(
  origin: string,
  client: "browser" | "cli",
  report: SpeedReport,
): Promise<void> {
  const response = await fetch(new URL("/_edge/speed/results", origin), {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ version: 1, client, ...report.summary }),
  });
  if (!response.ok) throw new Error(`The result was not stored (status ${response.status}).`);
}
