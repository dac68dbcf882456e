export { fetchMeta, type SpeedMeta } from "./meta.ts";
export { MIN_TEST_BYTES } from "./plan.ts";
export { type Rating, USES } from "./ratings.ts";
export { type SpeedReport, type Summary, type Transfer, toCsv } from "./report.ts";
export { type Progress, runSpeedTest, submitResult } from "./run.ts";
