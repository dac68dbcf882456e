import type { BandwidthPoint, Results } from "@cloudflare/speedtest";
import { type Ratings, rate } from "./ratings.ts";

export interface Transfer {
  time: string;
  bytes: number;
  durationMs: number;
  bps: number;
}

/** A figure is absent until it has been measured. */
export interface Summary {
  downloadBps?: number;
  uploadBps?: number;
  latencyMs?: number;
  jitterMs?: number;
  downloadLatencyMs?: number;
  uploadLatencyMs?: number;
  /** From 0 to 1. */
  packetLoss?: number;
}

/** Everything that a test measured. This is also the format of its JSON export. */
export interface SpeedReport {
  version: 1;
  summary: Summary;
  /** The data allowed ran out before the link was full, so the rates may be too low. */
  limitedByData?: boolean;
  ratings: Ratings;
  download: Transfer[];
  upload: Transfer[];
  /** Round trips in milliseconds, in the order taken. */
  latency: { idle: number[]; download: number[]; upload: number[] };
}

const toTransfer = ({ measTime, bytes, duration, bps }: BandwidthPoint): Transfer => ({
  time: measTime.toISOString(),
  bytes,
  durationMs: duration,
  bps,
});

export function toReport(results: Results): SpeedReport {
  const latency = {
    idle: results.getUnloadedLatencyPoints(),
    download: results.getDownLoadedLatencyPoints(),
    upload: results.getUpLoadedLatencyPoints(),
  };
  // The library gives 0 for a figure that has no samples.
  const ifSampled = (samples: number[], figure?: number) =>
    samples.length > 0 ? figure : undefined;
  const loss = results.raw.packetLoss;
  const packetLoss = loss?.finished && !loss.error ? results.getPacketLoss() : undefined;
  return {
    version: 1,
    summary: {
      downloadBps: results.getDownloadBandwidth() || undefined,
      uploadBps: results.getUploadBandwidth() || undefined,
      latencyMs: ifSampled(latency.idle, results.getUnloadedLatency()),
      jitterMs: results.getUnloadedJitter() ?? undefined,
      downloadLatencyMs: ifSampled(latency.download, results.getDownLoadedLatency()),
      uploadLatencyMs: ifSampled(latency.upload, results.getUpLoadedLatency()),
      packetLoss,
    },
    ratings: rate(results.getScores(), packetLoss !== undefined),
    download: results.getDownloadBandwidthPoints().map(toTransfer),
    upload: results.getUploadBandwidthPoints().map(toTransfer),
    latency,
  };
}

/** Every sample, one a line. */
export function toCsv(report: SpeedReport): string {
  const transfers = (["download", "upload"] as const).flatMap((kind) =>
    report[kind].map(({ time, bytes, durationMs, bps }) => [
      kind,
      time,
      bytes,
      durationMs.toFixed(2),
      Math.round(bps),
    ]),
  );
  const roundTrips = Object.entries(report.latency).flatMap(([load, samples]) =>
    samples.map((ms) => [`latency_${load}`, "", 0, ms.toFixed(2), ""]),
  );
  const header = ["kind", "time", "bytes", "duration_ms", "bits_per_second"];
  return [header, ...transfers, ...roundTrips].map((row) => `${row.join()}\r\n`).join("");
}
