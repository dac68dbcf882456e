export { type Dataset, dimensionsOf, type Field, type NamedMetric } from "./dataset.ts";
export {
  type AnalyticsEvent,
  DATASET_NAMES,
  type DatasetName,
  datasets,
} from "./datasets/index.ts";
export { VITAL_THRESHOLDS } from "./datasets/vitals.ts";
export * from "./query.ts";
export * from "./recorder.ts";
export type { Advice, Report } from "./rest.ts";
export { type Agent, describeUserAgent } from "./user-agent.ts";
