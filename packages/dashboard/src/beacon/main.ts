import { onCLS, onFCP, onINP, onLCP, onTTFB } from "web-vitals";
import { openView } from "./view.ts";

const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
const fromGateway = navigation?.serverTiming?.filter(({ name }) => name === "cfCacheStatus").pop();

// The headers of a page from the browser's own cache tell of an earlier visit.
let view = openView(
  navigation?.transferSize === 0 ? "browser" : fromGateway?.description.toLowerCase(),
);

// Before the library's listener, which starts each metric afresh after a back/forward restore.
addEventListener(
  "pageshow",
  ({ persisted }) => {
    if (persisted) view = openView("browser");
  },
  { capture: true },
);

for (const observe of [onTTFB, onFCP, onLCP, onCLS, onINP]) {
  observe(({ name, value }) => view.collect(name.toLowerCase(), value));
}

// After the library's listeners, which capture, so the latest values are in.
addEventListener("visibilitychange", () => view.report());
