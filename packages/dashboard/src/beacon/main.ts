import { type Metric, onCLS, onFCP, onINP, onLCP, onTTFB } from "web-vitals";

const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
const fromGateway = navigation?.serverTiming?.filter(({ name }) => name === "cfCacheStatus").pop();
// The headers of a page from the browser's own cache tell of an earlier visit.
let cacheStatus =
  navigation?.transferSize === 0 ? "browser" : fromGateway?.description.toLowerCase();
const path = location.pathname;

let unsent: Record<string, number> = {};
const sent = new Set<string>();

/** A metric that changes after it was sent is not sent again: each page view counts once. */
function collect({ id, name, value, navigationType }: Metric): void {
  if (sent.has(id)) return;
  sent.add(id);
  unsent[name.toLowerCase()] = value;
  if (navigationType === "back-forward-cache") cacheStatus = "browser";
}

function send(): void {
  if (Object.keys(unsent).length === 0) return;
  const body = JSON.stringify({ version: 1, path, cacheStatus, ...unsent });
  unsent = {};
  // Absolute, because a <base> element would send a relative URL elsewhere.
  navigator.sendBeacon(`${location.origin}/_edge/vitals`, body);
}

for (const observe of [onTTFB, onFCP, onLCP, onCLS, onINP]) observe(collect);

// These run after the library's listeners, which capture, so the final values are in.
addEventListener("visibilitychange", send);
addEventListener("pagehide", send);
