import {
  fetchMeta,
  MIN_TEST_BYTES,
  type Progress,
  runSpeedTest,
  type SpeedReport,
  submitResult,
  toCsv,
  USES,
} from "@selvedge/speed-test";
import { emulateBrowser } from "@selvedge/speed-test/node";
import { type Command, InvalidArgumentError, Option } from "commander";
import { UsageError } from "../errors.ts";

interface SpeedOptions {
  json?: boolean;
  csv?: boolean;
  maxData?: number;
  store: boolean;
}

export function registerSpeed(program: Command): void {
  program
    .command("speed")
    .description("measure this machine's connection to a Selvedge")
    .argument("[url]", "the Selvedge to test against", parseOrigin, "http://127.0.0.1:8787")
    .option("--json", "print every figure and sample as JSON")
    .addOption(new Option("--csv", "print every sample as CSV").conflicts("json"))
    .option("--max-data <megabytes>", "move at most this much (a full test: 1,300)", parseMegabytes)
    .option("--no-store", "do not send the result to the server")
    .action(speed);
}

function parseOrigin(text: string): string {
  const scheme = /^(localhost|127\.|\[::1\])/.test(text) ? "http" : "https";
  const url = URL.parse(text.includes("://") ? text : `${scheme}://${text}`);
  if (url && /^https?:$/.test(url.protocol)) return url.origin;
  throw new InvalidArgumentError("Expected a host name, or an http:// or https:// URL.");
}

function parseMegabytes(text: string): number {
  const bytes = Number(text) * 1e6;
  if (bytes >= MIN_TEST_BYTES) return bytes;
  throw new InvalidArgumentError(`Expected a number, ${MIN_TEST_BYTES / 1e6} or more.`);
}

async function speed(origin: string, options: SpeedOptions): Promise<void> {
  emulateBrowser(origin);
  const report = await measure(origin, options.maxData).catch((error: Error) => {
    throw new UsageError(error.message);
  });
  if (options.json) process.stdout.write(`${JSON.stringify(report, null, 2)}\n`);
  else process.stdout.write(options.csv ? toCsv(report) : describe(report));
  if (report.limitedByData)
    console.error("The data allowed ran out before the link was full: the rates may be too low.");
  if (options.store)
    await submitResult(origin, "cli", report).catch((error) => console.error(error.message));
}

async function measure(origin: string, maxTotalBytes?: number): Promise<SpeedReport> {
  // Packet loss is measured over WebRTC, which Node does not have.
  const meta = { ...(await fetchMeta(origin)), turn: undefined };
  const { stderr } = process;
  const clearLine = stderr.isTTY ? "\r\x1b[K" : "";
  let shown = "";
  const onProgress = ({ step, report: { summary } }: Progress) => {
    const isTransfer = step.type === "download" || step.type === "upload";
    const name = isTransfer ? `${step.type} ${step.bytes / 1e6} MB` : step.type;
    const soFar = isTransfer ? rate(summary[`${step.type}Bps`]) : milliseconds(summary.latencyMs);
    if (stderr.isTTY) stderr.write(`${clearLine}${name.padEnd(20)}${soFar}`);
    else if (name !== shown) stderr.write(`${name}\n`);
    shown = name;
  };
  return runSpeedTest({ origin, meta, maxTotalBytes, onProgress }).finally(() =>
    stderr.write(clearLine),
  );
}

const rate = (bps?: number) => (bps === undefined ? "-" : `${(bps / 1e6).toFixed(1)} Mbit/s`);
const milliseconds = (ms?: number) => (ms === undefined ? "-" : `${ms.toFixed(1)} ms`);

function describe({ summary, ratings }: SpeedReport): string {
  const lines = {
    Download: rate(summary.downloadBps),
    Upload: rate(summary.uploadBps),
    "Idle latency": milliseconds(summary.latencyMs),
    Jitter: milliseconds(summary.jitterMs),
    "Latency, downloading": milliseconds(summary.downloadLatencyMs),
    "Latency, uploading": milliseconds(summary.uploadLatencyMs),
    [USES.streaming]: ratings.streaming,
    [USES.gaming]: ratings.gaming,
    [USES.calls]: ratings.calls,
  };
  return Object.entries(lines)
    .map(([name, value = "-"]) => `${name.padEnd(22)}${value}\n`)
    .join("");
}
