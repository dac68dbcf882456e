import { DAY } from "@selvedge/analytics";

const STATUSES = ["hit", "hit", "miss", "dynamic", "revalidated"];

/** Lines of a Logpush `http_requests` file, evenly spread over the two days before `now`. */
export function logpushLines(count: number, now: number, host = "shop.example"): string[] {
  return Array.from({ length: count }, (_, index) =>
    JSON.stringify({
      EdgeStartTimestamp: new Date(
        now - 1000 - Math.floor((index * 2 * DAY) / count),
      ).toISOString(),
      ClientIP: "192.0.2.7",
      ClientCountry: index % 4 === 0 ? "gb" : "us",
      ClientRequestHost: host,
      ClientRequestMethod: "GET",
      ClientRequestScheme: "https",
      ClientRequestURI: index % 2 === 0 ? `/assets/${index % 14}.js` : "/",
      CacheCacheStatus: STATUSES[index % 5],
      EdgeColoCode: index % 4 === 0 ? "LHR" : "IAD",
      EdgeResponseBytes: index % 2 === 0 ? 1000 : 100,
      EdgeResponseContentType: index % 2 === 0 ? "text/javascript" : "text/html; charset=utf-8",
      EdgeResponseStatus: index % 10 === 8 ? 404 : 200,
      OriginResponseDurationMs: index % 5 < 2 ? 0 : 10 + (index % 90),
    }),
  );
}
