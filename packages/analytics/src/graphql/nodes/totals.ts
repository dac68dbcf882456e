import { allOf, HOUR, MINUTE, oneOf } from "../../index.ts";
import type { Aggregate, Breakdown, Dimension, Node } from "../node.ts";
import { httpDimensions, statusRatios } from "./requests.ts";
import {
  code,
  count,
  date,
  figure,
  notStored,
  sampleInterval,
  sum,
  text,
  time,
  timesFrom,
  total,
} from "./vocabulary.ts";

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

const traffic: Record<string, Aggregate> = {
  sum_requests: total(requests),
  sum_bytes: total(bytes),
  sum_cachedRequests: total(count(oneOf("cacheStatus", fromCache))),
  sum_cachedBytes: total(sum("bytes", oneOf("cacheStatus", [...fromCache, "revalidated"]))),
  sum_pageViews: total(pageViews),
  avg_sampleInterval: sampleInterval,
};

function periodGroups(period: string, dimensions: Record<string, Dimension>): Node {
  return {
    name: `httpRequests${period}Groups`,
    description: `Totals of requests, in steps of ${period}`,
    dataset: "http",
    dimensions,
    aggregates: {
      ...traffic,
      sum_encryptedRequests: total(count(isEncrypted)),
      sum_encryptedBytes: total(sum("bytes", isEncrypted)),
      sum_edgeRequestBytes: total(sum("requestBytes")),
      sum_threats: total(threats),
      avg_bytes: figure({ fn: "avg", field: "bytes" }),
      avg_edgeRequestBytes: figure({ fn: "avg", field: "requestBytes" }),
      uniq_uniques: total({ fn: "uniques", field: "visitorMark" }),
    },
    breakdowns,
  };
}

function coloGroups(period: string, dimensions: Record<string, Dimension>): Node {
  return {
    name: `httpRequests${period}ByColoGroups`,
    description: `Totals of requests by data centre, in steps of ${period}`,
    dataset: "http",
    dimensions: { ...dimensions, coloCode: httpDimensions.coloCode },
    aggregates: traffic,
  };
}

export const totalNodes: Node[] = [
  periodGroups("1m", timesFrom(MINUTE)),
  periodGroups("1h", { datetime: time(HOUR), date }),
  periodGroups("1d", { date }),
  coloGroups("1m", timesFrom(MINUTE)),
  coloGroups("1d", { date }),
  {
    name: "httpRequestsOverviewAdaptiveGroups",
    description: "Totals of requests, grouped by the dimensions that the query selects",
    dataset: "http",
    dimensions: httpDimensions,
    aggregates: {
      ...traffic,
      ...statusRatios,
      sum_visits: total(sum("visits")),
      avg_originResponseDurationMs: figure({ fn: "avg", field: "originMs" }),
    },
  },
];
