import { DAY, type Filter, HOUR, type Metric, MINUTE, SECOND } from "../../index.ts";
import type { Aggregate, Dimension } from "../node.ts";

export const text = (field: string): Dimension => ({
  kind: "field",
  type: "string",
  field,
  isNumber: false,
});
export const code = (field: string, type: "string" | "uint8" | "uint16" | "uint64"): Dimension => ({
  kind: "field",
  type,
  field,
  isNumber: true,
});
export const time = (step: number): Dimension => ({ kind: "time", type: "Time", step });

/** Keeps a query that asks for it running. There is no filter on it, which could only mislead. */
export function notStored(value: string | number = ""): Dimension {
  const type = typeof value === "string" ? "string" : "uint8";
  return {
    kind: "constant",
    type,
    value,
    filterable: false,
    note: `Not stored: always ${JSON.stringify(value)}`,
  };
}

export function always(value: string | number): Dimension {
  const type = typeof value === "string" ? "string" : "uint32";
  return {
    kind: "constant",
    type,
    value,
    filterable: true,
    note: `Always ${JSON.stringify(value)}`,
  };
}

export const count = (where?: Filter): Metric => ({ fn: "count", where });
export const sum = (field: string, where?: Filter): Metric => ({ fn: "sum", field, where });
export const total = (metric: Metric): Aggregate => ({ type: "uint64", metric });
export const figure = (metric: Metric): Aggregate => ({ type: "float64", metric });
export const sampleInterval: Aggregate = {
  type: "float64",
  constant: 1,
  note: "Always 1: nothing is sampled",
};

export const date: Dimension = { kind: "time", type: "Date", step: DAY };
const clock = {
  datetimeMinute: time(MINUTE),
  datetimeFiveMinutes: time(5 * MINUTE),
  datetimeFifteenMinutes: time(15 * MINUTE),
  datetimeHalfOfHour: time(30 * MINUTE),
  datetimeHour: time(HOUR),
  datetimeDay: time(DAY),
};

/** The time dimensions of a node whose finest is `step`. */
export const timesFrom = (step: number) => ({ datetime: time(step), ...clock, date });

export const requestDimensions = {
  ...timesFrom(SECOND),
  clientAsn: code("asn", "string"),
  clientCountryName: text("country"),
  clientRequestHTTPHost: text("host"),
  clientRequestHTTPMethodName: text("method"),
  clientRequestPath: text("path"),
  clientRequestHTTPProtocol: text("protocol"),
  clientRequestScheme: text("scheme"),
  clientRefererHost: text("refererHost"),
  userAgent: text("userAgent"),
  wafAttackScore: code("attackScore", "uint8"),
  sampleInterval: always(1),
  clientIP: notStored(),
  clientRequestQuery: notStored(),
  clientASNDescription: notStored(),
  botScore: notStored(0),
  botScoreSrcName: notStored("Not Computed"),
  verifiedBotCategory: notStored(),
};
