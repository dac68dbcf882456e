import {
  type AnalyticsEvent,
  contentTypeName,
  describeUserAgent,
  parseTime,
  queryNamesOf,
  refererHostOf,
  visitsOf,
} from "../index.ts";
import { cacheReasonOf } from "./cache-reason.ts";

/** Why one line cannot be imported. */
export class BadLine extends Error {}

type Fields = Record<string, unknown>;

const MAX_ADDRESS_LENGTH = 45;

const shown = (value: unknown) => JSON.stringify(value).slice(0, 60);

function text(fields: Fields, name: string): string | undefined {
  const value = fields[name] ?? undefined;
  if (value === undefined || typeof value === "string") return value;
  throw new BadLine(`${name} must be text, not ${shown(value)}`);
}

function number(fields: Fields, name: string): number | undefined {
  const value = fields[name] ?? "";
  if (value === "") return undefined;
  if (typeof value === "number" && value >= 0 && Number.isFinite(value)) return value;
  if (typeof value === "string" && /^\d+(?:\.\d+)?$/.test(value)) return Number(value);
  throw new BadLine(`${name} must be a number from 0 up, not ${shown(value)}`);
}

/** Seconds, milliseconds, microseconds and nanoseconds since 1973 do not overlap. */
function unixToMilliseconds(value: number): number {
  if (value < 1e11) return value * 1000;
  if (value < 1e14) return value;
  // A double cannot hold nanoseconds: round their noise off before cutting to milliseconds.
  return (value < 1e17 ? value : Math.round(value / 1000)) / 1000;
}

function timeOf(fields: Fields): number {
  const name = fields.EdgeStartTimestamp === undefined ? "EdgeEndTimestamp" : "EdgeStartTimestamp";
  const value = fields[name];
  if (value === undefined) throw new BadLine("EdgeStartTimestamp is missing");
  const isUnix = typeof value === "number" || (typeof value === "string" && /^\d+$/.test(value));
  const time = isUnix
    ? unixToMilliseconds(Number(value))
    : typeof value === "string" && parseTime(value);
  if (time) return Math.floor(time);
  throw new BadLine(`${name} must be unix, unixnano or rfc3339, not ${shown(value)}`);
}

function parseObject(line: string): Fields {
  let parsed: unknown;
  try {
    parsed = JSON.parse(line);
  } catch {
    // The parser's message quotes the line, which can hold an address or a cookie.
    if (line.includes("\0")) throw new BadLine("Not UTF-8 text. If it is UTF-16, save it as UTF-8");
    throw new BadLine(
      "Not valid JSON: each line must be one whole object, with no array around them",
    );
  }
  if (typeof parsed === "object" && parsed !== null && !Array.isArray(parsed))
    return parsed as Fields;
  throw new BadLine("Not a JSON object: each line must be one whole object");
}

function originMsOf(fields: Fields): number | undefined {
  const nanoseconds = number(fields, "OriginResponseTime");
  const milliseconds =
    number(fields, "OriginResponseHeaderReceiveDurationMs") ??
    number(fields, "OriginResponseDurationMs") ??
    (nanoseconds && nanoseconds / 1e6);
  // Logpush writes 0 when the origin was not asked.
  return milliseconds || number(fields, "OriginResponseStatus") ? milliseconds : undefined;
}

/** Reads a line of the `http_requests` dataset. Query values are left behind. */
export function parseLogpushLine(line: string): AnalyticsEvent<"http"> {
  const fields = parseObject(line);
  const time = timeOf(fields);
  const uri = text(fields, "ClientRequestURI") ?? text(fields, "ClientRequestPath");
  const cacheStatus = text(fields, "CacheCacheStatus")?.toLowerCase();
  const status = number(fields, "EdgeResponseStatus");
  const host = text(fields, "ClientRequestHost");
  if ([uri, cacheStatus, status, host].every((value) => value === undefined)) {
    throw new BadLine(
      "No ClientRequestHost, ClientRequestURI, CacheCacheStatus or EdgeResponseStatus: is this the http_requests dataset?",
    );
  }
  const [path = ""] = uri?.split("?", 1) ?? [];
  const method = text(fields, "ClientRequestMethod")?.toUpperCase();
  const userAgent = text(fields, "ClientRequestUserAgent");
  const originStatus = number(fields, "OriginResponseStatus");
  // With no status from the cache, whether the origin answered tells who served the request.
  const uncachedStatus = originStatus ? "dynamic" : "none";
  const agent = describeUserAgent(userAgent);
  const page = {
    host: host?.toLowerCase().replace(/:\d+$/, "") ?? "",
    refererHost: refererHostOf(text(fields, "ClientRequestReferer")),
    contentType: contentTypeName(text(fields, "EdgeResponseContentType")),
    status: status ?? 0,
  };
  return {
    time,
    address: text(fields, "ClientIP")?.slice(0, MAX_ADDRESS_LENGTH),
    ...page,
    ...agent,
    path,
    queryNames: queryNamesOf(uri?.slice(path.length) ?? ""),
    method,
    cacheReason: cacheReasonOf({ cacheStatus, method, responseHeaders: fields.ResponseHeaders }),
    cacheStatus: cacheStatus && cacheStatus !== "unknown" ? cacheStatus : uncachedStatus,
    originStatus,
    scheme: text(fields, "ClientRequestScheme"),
    protocol: text(fields, "ClientRequestProtocol"),
    tlsVersion: text(fields, "ClientSSLProtocol")?.replace(/^none$/, ""),
    securityAction: text(fields, "SecurityAction"),
    attackScore: number(fields, "WAFAttackScore"),
    country: text(fields, "ClientCountry")?.toUpperCase(),
    colo: text(fields, "EdgeColoCode"),
    asn: number(fields, "ClientASN"),
    userAgent,
    device: text(fields, "ClientDeviceType")?.toLowerCase() || agent.device,
    bytes: number(fields, "EdgeResponseBodyBytes") ?? number(fields, "EdgeResponseBytes"),
    requestBytes: number(fields, "ClientRequestBytes"),
    originMs: originMsOf(fields),
    ttfbMs: number(fields, "EdgeTimeToFirstByteMs"),
    visits: visitsOf(page),
  };
}
