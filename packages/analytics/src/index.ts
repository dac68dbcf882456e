export { hashOf } from "@selvedge/platform/hash";
export { advise, type Remedy } from "./advice/advise.ts";
export { FINDINGS, trackersIn } from "./advice/findings.ts";
export type { Gain } from "./advice/replay.ts";
export * from "./analytics.ts";
export {
  fieldOf,
  fieldsIn,
  MAX_FILTER_TERMS,
  MAX_FILTER_TEXT,
  MAX_FILTER_VALUES,
  MAX_ROWS,
} from "./check-query.ts";
export { toCsv } from "./csv.ts";
export { type Dataset, dimensionsOf, type Field, type NamedMetric } from "./dataset.ts";
export { askedOrigin, originFailed, triedOrigin } from "./datasets/http.ts";
export {
  type AnalyticsEvent,
  DATASET_NAMES,
  type DatasetName,
  datasets,
} from "./datasets/index.ts";
export { VITAL_THRESHOLDS } from "./datasets/vitals.ts";
export * from "./http-facts.ts";
export * from "./query.ts";
export * from "./recorder.ts";
export * from "./report.ts";
export type { Advice, AdviceAction, AppliedAdvice, Report, Served } from "./rest.ts";
export * from "./sketch.ts";
export * from "./store.ts";
export * from "./time.ts";
export { absentValueOf, clipText } from "./to-columns.ts";
export { type Agent, describeUserAgent } from "./user-agent.ts";
