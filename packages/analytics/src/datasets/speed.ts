import { type Dataset, measure, quantiles, text } from "../dataset.ts";
import { agentFields, placeFields } from "./common-fields.ts";

const measures = {
  downloadBps: measure("Download rate, in bits a second"),
  uploadBps: measure("Upload rate, in bits a second"),
  latencyMs: measure("Idle latency", 100),
  jitterMs: measure("Idle jitter", 100),
  downloadLatencyMs: measure("Latency while downloading", 100),
  uploadLatencyMs: measure("Latency while uploading", 100),
  packetLoss: measure("Fraction of packets lost", 10_000),
};

export const speed = {
  name: "speed",
  description: "Results of finished speed tests",
  fields: {
    ...placeFields,
    network: text("Name of the visitor's network", 128),
    client: text("What ran the test, such as browser or cli"),
    ...agentFields,
    ...measures,
  },
  metrics: {
    tests: { fn: "count", description: "Tests" },
    ...Object.fromEntries(
      Object.keys(measures).flatMap((field) => Object.entries(quantiles(field, [25, 50, 75, 90]))),
    ),
  },
} as const satisfies Dataset;
