import { cased, code, type Dataset, measure, quantiles, text } from "../dataset.ts";
import { allOf, anyOf, not, oneOf } from "../query.ts";
import { agentFields, placeFields, requestFields } from "./common-fields.ts";

// A revalidation costs the origin a request but no body, so requests and bytes split differently.
const bodyFromOrigin = oneOf("cacheStatus", ["miss", "expired", "bypass", "dynamic"]);
export const askedOrigin = oneOf("cacheStatus", [
  "miss",
  "expired",
  "bypass",
  "dynamic",
  "revalidated",
]);

/** A client that forbids asking the origin gets a 504 that is no fault of the origin's. */
const waitedForOrigin = allOf(askedOrigin, not(oneOf("cacheReason", ["only-if-cached"])));
/** A stale copy hides the failure from the visitor, but should not from the owner. */
const servedStale = oneOf("cacheReason", ["origin error", "origin unreachable"]);
export const triedOrigin = anyOf(waitedForOrigin, servedStale);
export const originFailed = anyOf(
  allOf(waitedForOrigin, { field: "status", op: "gte", value: 500 }),
  servedStale,
);

export const http = {
  name: "http",
  description: "Every request to the site, with what the cache did and why",
  fields: {
    cacheStatus: cased(
      "lower",
      text(
        "hit, miss, expired, revalidated, updating, stale, bypass or dynamic; none when the edge answered before the cache",
      ),
    ),
    cacheReason: text("Why the cache decided as it did", 128),
    ...requestFields,
    queryNames: text("Names of the query parameters, sorted and joined by &; never values", 256),
    contentType: cased(
      "lower",
      text("Short name of the response's type, such as html, js or jpeg"),
    ),
    status: code("Response code sent to the visitor"),
    originStatus: code("Response code from the origin; 0 when it was not asked"),
    originServer: text("The origin pool and the position of its server, such as app/1", 72),
    guest: text(
      "yes if nothing in the request could sign anybody in, new if it was also sent a cookie, or no; empty for a hit",
    ),
    variantMark: code("Equal for requests that one cached copy could have served; 0 for a hit"),
    tlsVersion: text("TLS version; empty without TLS", 16),
    securityAction: text("What the firewall or a hash list did, such as block; empty for nothing"),
    ...placeFields,
    ...agentFields,
    bytes: measure("Body bytes sent to the visitor"),
    requestBytes: measure("Body bytes that the request declared"),
    originMs: measure("Milliseconds until the origin's response headers"),
    ttfbMs: measure("Milliseconds until the edge had the response's headers for the visitor"),
    ttl: measure("The response's freshness lifetime, in seconds"),
    imageBytesSaved: measure("Bytes by which a transformed image is smaller than its source"),
    visits: measure("1 for a page view that did not come from this site"),
    visitorMark: measure("16 bits of a keyed hash of the address, from which uniques are counted"),
  },
  metrics: {
    requests: { fn: "count", description: "Requests" },
    bytes: { fn: "sum", field: "bytes", description: "Bytes sent to visitors" },
    edgeRequests: {
      fn: "count",
      where: not(askedOrigin),
      description: "Requests served by the edge alone",
    },
    originRequests: {
      fn: "count",
      where: askedOrigin,
      description: "Uncached requests: those that waited for the origin, revalidations included",
    },
    originAttempts: {
      fn: "count",
      where: triedOrigin,
      description: "Requests that needed the origin, whether or not it answered",
    },
    originErrors: {
      fn: "count",
      where: originFailed,
      description: "Those that got a 5xx, or a stale copy because the origin failed",
    },
    edgeBytes: {
      fn: "sum",
      field: "bytes",
      where: not(bodyFromOrigin),
      description: "Bytes served by the edge, revalidated bodies included",
    },
    originBytes: {
      fn: "sum",
      field: "bytes",
      where: bodyFromOrigin,
      description: "Uncached bytes, from the origin",
    },
    imageBytesSaved: {
      fn: "sum",
      field: "imageBytesSaved",
      description: "Bytes saved by transforming images",
    },
    visits: {
      fn: "sum",
      field: "visits",
      description: "Page views that did not come from this site",
    },
    uniques: {
      fn: "uniques",
      field: "visitorMark",
      description: "Unique visitors, by address: an estimate, with a standard error of 1.6%",
    },
    originMsAvg: { fn: "avg", field: "originMs", description: "Mean origin latency" },
    ...quantiles("originMs", [50, 75, 95, 99]),
    ...quantiles("ttfbMs", [50, 75, 95, 99]),
  },
} as const satisfies Dataset;
