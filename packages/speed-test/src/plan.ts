import type { MeasurementConfig } from "@cloudflare/speedtest";

/**
 * Transfer sizes and how often each is tried. A direction stops growing once every transfer of a
 * size takes over a second, so steps of at most four times keep a test short on a slow link.
 */
const RAMP = [
  { bytes: 100_000, count: 4 },
  { bytes: 400_000, count: 3 },
  { bytes: 1_500_000, count: 3 },
  { bytes: 5_000_000, count: 3 },
  { bytes: 15_000_000, count: 3 },
  { bytes: 50_000_000, count: 4 },
];

/** A browser holds an upload's whole body in memory, so only downloads go further. */
const LARGE_DOWNLOADS = [
  { bytes: 100_000_000, count: 3 },
  { bytes: 250_000_000, count: 2 },
];

const PACKET_LOSS: MeasurementConfig = {
  type: "packetLoss",
  numPackets: 1000,
  batchSize: 10,
  batchWaitTime: 10,
  responsesWaitTime: 3000,
};

/** With less data than this to spend, a test says little about any current link. */
export const MIN_TEST_BYTES = 20_000_000;

export interface Plan {
  measurements: MeasurementConfig[];
  /** True if the largest sizes were left out to stay within the data allowed. */
  shortened: boolean;
}

export function planTest(options: { packetLoss: boolean; maxTotalBytes: number }): Plan {
  const everything = [
    ...RAMP.flatMap((size) => [
      { type: "download" as const, ...size },
      { type: "upload" as const, ...size },
    ]),
    ...LARGE_DOWNLOADS.map((size) => ({ type: "download" as const, ...size })),
  ];
  let total = 0;
  const affordable = everything.filter(({ bytes, count }) => {
    total += bytes * count;
    return total <= options.maxTotalBytes;
  });
  return {
    measurements: [
      { type: "latency", numPackets: 20 },
      ...(options.packetLoss ? [PACKET_LOSS] : []),
      ...affordable.filter(({ type }) => type === "download"),
      ...affordable.filter(({ type }) => type === "upload"),
    ],
    shortened: affordable.length < everything.length,
  };
}
