import type { Aggregate, Node } from "../node.ts";
import { code, requestDimensions, text } from "./vocabulary.ts";

const TEXTS = "failureReason fqdn healthCheckId healthCheckName healthStatus originIP region";
const TIMES = "rttMs tcpConnMs timeToFirstByteMs tlsHandshakeMs";
const nothing: Aggregate = { type: "uint64", constant: 0, note: "" };

/** Exporters ask for it in one query with requests, which would fail whole without it. */
export const healthChecks: Node = {
  name: "healthCheckEventsAdaptiveGroups",
  description: "Always empty: health checks are not recorded. Z/origins has each server's state",
  dataset: "http",
  isEmpty: true,
  dimensions: {
    ...Object.fromEntries(
      Object.entries(requestDimensions).filter(([, { kind }]) => kind === "time"),
    ),
    ...Object.fromEntries(TEXTS.split(" ").map((name) => [name, text(name)])),
    healthChanged: code("healthChanged", "uint8"),
  },
  aggregates: {
    count: nothing,
    ...Object.fromEntries(TIMES.split(" ").map((name) => [`avg_${name}`, nothing])),
  },
};
