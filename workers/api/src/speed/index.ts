import { speedTest, speedTestBudget, webVitals } from "@selvedge/contract/speed";
import type { Feature } from "../http/index.ts";

/** Results are queried as the `speed` and `vitals` datasets of the analytics. */
export const speed: Feature = {
  name: "Speed",
  operations: [],
  settings: [speedTest, speedTestBudget, webVitals],
};
