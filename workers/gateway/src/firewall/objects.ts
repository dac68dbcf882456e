export { RateCounters } from "./rate-counters.ts";
