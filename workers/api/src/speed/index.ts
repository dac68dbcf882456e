import {
  PAGE_REWRITES,
  speedExperiment,
  speedTest,
  speedTestBudget,
  webVitals,
} from "@selvedge/contract/speed";
import { ApiError, type Feature } from "../http/index.ts";
import { readDocument } from "../zone/client.ts";
import { analyzePage } from "./analysis.ts";
import { experimentResults, listSlowestPaths } from "./vitals.ts";

/** Single results are queried as the `speed` and `vitals` datasets of the analytics. */
export const speed: Feature = {
  name: "Speed",
  operations: [analyzePage, listSlowestPaths, experimentResults],
  settings: [
    speedTest,
    speedTestBudget,
    webVitals,
    ...PAGE_REWRITES,
    {
      ...speedExperiment,
      async check(experiment, env) {
        if (experiment && (await readDocument(env, webVitals)) === "off") {
          throw new ApiError(400, "An experiment is judged by the Web Vitals: turn web_vitals on");
        }
      },
    },
  ],
};
