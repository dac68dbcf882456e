import { onCLS, onFCP, onINP, onLCP, onTTFB } from "web-vitals";
import { attributionOf } from "./attribution.ts";
import { openView } from "./view.ts";

const experiment = document.currentScript?.dataset.experiment;
const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
const fromGateway = navigation?.serverTiming?.filter(({ name }) => name === "cfCacheStatus").pop();

// The headers of a page from the browser's own cache tell of an earlier visit.
let view = openView(
  navigation?.transferSize === 0 ? "browser" : fromGateway?.description.toLowerCase(),
  experiment,
);

// Before the library's listener, which starts each metric afresh after a back/forward restore.
addEventListener(
  "pageshow",
  ({ persisted }) => {
    if (persisted) view = openView("browser", undefined);
  },
  { capture: true },
);

for (const observe of [onTTFB, onFCP, onLCP, onCLS, onINP]) {
  // Each change is reported as it happens, while its element is still in the page.
  observe(
    (metric) =>
      view.collect(metric.name.toLowerCase(), metric.value, attributionOf(metric, navigation)),
    { reportAllChanges: true },
  );
}

// After the library's listeners, which capture, so the latest values are in.
addEventListener("visibilitychange", () => view.report());
