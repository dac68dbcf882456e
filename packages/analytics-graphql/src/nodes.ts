import {
  allOf,
  DAY,
  type Filter,
  HOUR,
  type Metric,
  MINUTE,
  oneOf,
  SECOND,
} from "@selvedge/analytics";
import type { Aggregate, Breakdown, Dimension, Node } from "./node.ts";

const text = (field: string): Dimension => ({
  kind: "field",
  type: "string",
  field,
  isNumber: false,
});
const code = (field: string, type: "string" | "uint8" | "uint16"): Dimension => ({
  kind: "field",
  type,
  field,
  isNumber: true,
});
const time = (step: number): Dimension => ({ kind: "time", type: "Time", step });

/** Keeps a query that asks for it running. There is no filter on it, which could only mislead. */
function notStored(value: string | number = ""): Dimension {
  const type = typeof value === "string" ? "string" : "uint8";
  return {
    kind: "constant",
    type,
    value,
    filterable: false,
    note: `Not stored: always ${JSON.stringify(value)}`,
  };
}

function always(value: string | number): Dimension {
  const type = typeof value === "string" ? "string" : "uint32";
  return {
    kind: "constant",
    type,
    value,
    filterable: true,
    note: `Always ${JSON.stringify(value)}`,
  };
}

const count = (where?: Filter): Metric => ({ fn: "count", where });
const sum = (field: string, where?: Filter): Metric => ({ fn: "sum", field, where });
const total = (metric: Metric): Aggregate => ({ type: "uint64", metric });
const figure = (metric: Metric): Aggregate => ({ type: "float64", metric });
const sampleInterval: Aggregate = {
  type: "float64",
  constant: 1,
  note: "Always 1: nothing is sampled",
};

const date: Dimension = { kind: "time", type: "Date", step: DAY };
const clock = {
  datetimeMinute: time(MINUTE),
  datetimeFiveMinutes: time(5 * MINUTE),
  datetimeFifteenMinutes: time(15 * MINUTE),
  datetimeHalfOfHour: time(30 * MINUTE),
  datetimeHour: time(HOUR),
  datetimeDay: time(DAY),
};

const requestDimensions = {
  datetime: time(SECOND),
  ...clock,
  date,
  clientAsn: code("asn", "string"),
  clientCountryName: text("country"),
  clientRequestHTTPHost: text("host"),
  clientRequestHTTPMethodName: text("method"),
  clientRequestPath: text("path"),
  userAgent: text("userAgent"),
  wafAttackScore: code("attackScore", "uint8"),
  sampleInterval: always(1),
  clientIP: notStored(),
  clientRequestQuery: notStored(),
  clientASNDescription: notStored(),
  botScore: notStored(0),
  botScoreSrcName: notStored("Not Computed"),
};

function quantilesOf(name: string, field: string): Record<string, Aggregate> {
  return Object.fromEntries(
    [25, 50, 75, 90, 95, 99].map((percent) => [
      `quantiles_${name}P${percent}`,
      figure({ fn: "quantile", field, level: percent / 100 }),
    ]),
  );
}

function statusShare(from: number): Aggregate {
  const where = allOf(
    { field: "status", op: "gte", value: from },
    { field: "status", op: "lt", value: from + 100 },
  );
  // Every request has bytes, so this is a share of all of them.
  return figure({ fn: "share", field: "bytes", where });
}

const httpRequestsAdaptiveGroups: Node = {
  name: "httpRequestsAdaptiveGroups",
  description: "Requests, grouped by the dimensions that the query selects",
  dataset: "http",
  dimensions: {
    ...requestDimensions,
    cacheStatus: text("cacheStatus"),
    cacheReason: text("cacheReason"),
    clientDeviceType: text("device"),
    clientRefererHost: text("refererHost"),
    clientRequestHTTPProtocol: text("protocol"),
    clientRequestScheme: text("scheme"),
    clientSSLProtocol: text("tlsVersion"),
    coloCode: text("colo"),
    edgeResponseContentTypeName: text("contentType"),
    edgeResponseStatus: code("status", "uint16"),
    originResponseStatus: code("originStatus", "uint16"),
    securityAction: text("securityAction"),
    userAgentBrowser: text("browser"),
    userAgentOS: text("os"),
    requestSource: always("eyeball"),
  },
  aggregates: {
    count: total(count()),
    sum_edgeResponseBytes: total(sum("bytes")),
    sum_edgeRequestBytes: total(sum("requestBytes")),
    sum_originResponseDurationMs: total(sum("originMs")),
    sum_visits: total(sum("visits")),
    avg_originResponseDurationMs: figure({ fn: "avg", field: "originMs" }),
    avg_sampleInterval: sampleInterval,
    ...quantilesOf("originResponseDurationMs", "originMs"),
    ...quantilesOf("edgeResponseBytes", "bytes"),
    ratio_status4xx: statusShare(400),
    ratio_status5xx: statusShare(500),
  },
};

const isEncrypted = oneOf("scheme", ["https"]);
const isBlocked = oneOf("securityAction", ["block"]);
const fromCache = ["hit", "stale", "updating"];
const requests = count();
const bytes = sum("bytes");
const threats = count(isBlocked);
const pageViews = count(allOf(oneOf("contentType", ["html"]), oneOf("status", [200])));

const breakdowns: Record<string, Breakdown> = {
  browserMap: { key: "uaBrowserFamily", dimension: text("browser"), sums: { pageViews } },
  clientHTTPVersionMap: {
    key: "clientHTTPProtocol",
    dimension: text("protocol"),
    sums: { requests },
  },
  clientSSLMap: { key: "clientSSLProtocol", dimension: text("tlsVersion"), sums: { requests } },
  contentTypeMap: {
    key: "edgeResponseContentTypeName",
    dimension: text("contentType"),
    sums: { requests, bytes },
  },
  countryMap: {
    key: "clientCountryName",
    dimension: text("country"),
    sums: { requests, bytes, threats },
  },
  ipClassMap: { key: "ipType", dimension: notStored("unknown"), sums: { requests } },
  responseStatusMap: {
    key: "edgeResponseStatus",
    dimension: code("status", "uint16"),
    sums: { requests },
  },
  threatPathingMap: {
    key: "threatPathingName",
    dimension: text("securityAction"),
    sums: { requests: threats },
  },
};

function periodGroups(period: string, dimensions: Record<string, Dimension>): Node {
  return {
    name: `httpRequests${period}Groups`,
    description: `Totals of requests, in steps of ${period}`,
    dataset: "http",
    dimensions,
    aggregates: {
      sum_requests: total(requests),
      sum_bytes: total(bytes),
      sum_cachedRequests: total(count(oneOf("cacheStatus", fromCache))),
      sum_cachedBytes: total(sum("bytes", oneOf("cacheStatus", [...fromCache, "revalidated"]))),
      sum_encryptedRequests: total(count(isEncrypted)),
      sum_encryptedBytes: total(sum("bytes", isEncrypted)),
      sum_edgeRequestBytes: total(sum("requestBytes")),
      sum_pageViews: total(pageViews),
      sum_threats: total(threats),
      avg_bytes: figure({ fn: "avg", field: "bytes" }),
      avg_edgeRequestBytes: figure({ fn: "avg", field: "requestBytes" }),
      avg_sampleInterval: sampleInterval,
      uniq_uniques: {
        type: "uint64",
        constant: null,
        note: "Always null: counting visitors would take their addresses",
      },
    },
    breakdowns,
  };
}

const firewallEventsAdaptive: Node = {
  name: "firewallEventsAdaptive",
  description: "Single firewall events",
  dataset: "firewall",
  dimensions: {
    ...requestDimensions,
    action: text("action"),
    source: text("source"),
    ruleId: text("ruleId"),
    description: text("description"),
    rayName: text("requestId"),
    edgeColoName: text("colo"),
    kind: always("firewall"),
    wafAttackScoreClass: text("attackClass"),
    wafSqliAttackScore: code("sqliScore", "uint8"),
    wafXssAttackScore: code("xssScore", "uint8"),
    wafRceAttackScore: code("rceScore", "uint8"),
  },
};

export const NODES: readonly Node[] = [
  httpRequestsAdaptiveGroups,
  periodGroups("1m", { datetime: time(MINUTE), ...clock, date }),
  periodGroups("1h", { datetime: time(HOUR), date }),
  periodGroups("1d", { date }),
  firewallEventsAdaptive,
  {
    ...firewallEventsAdaptive,
    name: "firewallEventsAdaptiveGroups",
    description: "Firewall events, grouped by the dimensions that the query selects",
    aggregates: { count: total(count()), avg_sampleInterval: sampleInterval },
  },
];
