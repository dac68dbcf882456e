import { allOf } from "../../index.ts";
import type { Aggregate, Node } from "../node.ts";
import {
  always,
  code,
  count,
  figure,
  notStored,
  requestDimensions,
  sampleInterval,
  sum,
  text,
  total,
} from "./vocabulary.ts";

/** A measure's sum, mean and quantiles, under Cloudflare's name for it. */
function statisticsOf(name: string, field: string): Record<string, Aggregate> {
  const quantiles = [25, 50, 75, 90, 95, 99].map((percent) => [
    `quantiles_${name}P${percent}`,
    figure({ fn: "quantile", field, level: percent / 100 }),
  ]);
  return {
    [`sum_${name}`]: total(sum(field)),
    [`avg_${name}`]: figure({ fn: "avg", field }),
    ...Object.fromEntries(quantiles),
  };
}

function statusShare(from: number): Aggregate {
  const where = allOf(
    { field: "status", op: "gte", value: from },
    { field: "status", op: "lt", value: from + 100 },
  );
  // Every request has bytes, so this is a share of all of them.
  return figure({ fn: "share", field: "bytes", where });
}

export const statusRatios = {
  ratio_status4xx: statusShare(400),
  ratio_status5xx: statusShare(500),
};

export const httpDimensions = {
  ...requestDimensions,
  cacheStatus: text("cacheStatus"),
  cacheReason: text("cacheReason"),
  clientDeviceType: text("device"),
  clientSSLProtocol: text("tlsVersion"),
  coloCode: text("colo"),
  edgeResponseContentTypeName: text("contentType"),
  edgeResponseStatus: code("status", "uint16"),
  originResponseStatus: code("originStatus", "uint16"),
  securityAction: text("securityAction"),
  userAgentBrowser: text("browser"),
  userAgentOS: text("os"),
  requestSource: always("eyeball"),
  upperTierColoName: always(""),
  clientRequestReferer: notStored(),
  edgeTimeToFirstByteMs: code("ttfbMs", "uint64"),
  originResponseDurationMs: code("originMs", "uint64"),
};

export const requestNodes: Node[] = [
  {
    name: "httpRequestsAdaptive",
    description: "Single requests",
    dataset: "http",
    dimensions: { ...httpDimensions, rayName: notStored() },
  },
  {
    name: "httpRequestsAdaptiveGroups",
    description: "Requests, grouped by the dimensions that the query selects",
    dataset: "http",
    dimensions: httpDimensions,
    aggregates: {
      count: total(count()),
      sum_edgeRequestBytes: total(sum("requestBytes")),
      sum_visits: total(sum("visits")),
      avg_sampleInterval: sampleInterval,
      ...statisticsOf("edgeResponseBytes", "bytes"),
      ...statisticsOf("edgeTimeToFirstByteMs", "ttfbMs"),
      ...statisticsOf("originResponseDurationMs", "originMs"),
      ...statusRatios,
    },
  },
];
