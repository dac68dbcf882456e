import { type AnalyticsEvent, describeUserAgent } from "@selvedge/analytics";

const PATHS = 20_000;
const VISITORS = 60_000;
const TYPES = ["html", "js", "css", "jpeg", "webp", "png", "json", "woff2"];
const DECISIONS = [
  ["hit", "fresh"],
  ["miss", "not in cache"],
  ["dynamic", "no freshness information"],
  ["revalidated", "TTL expired"],
  ["bypass", "Set-Cookie"],
  ["expired", "changed"],
] as const;

/** Requests to a site of 20,000 paths. Each choice follows Zipf's law, as popularity does. */
export function traffic(random: () => number): (time: number) => AnalyticsEvent<"http"> {
  const zipf = (count: number) => Math.floor((count + 1) ** random()) - 1;
  return (time) => {
    const path = zipf(PATHS);
    const contentType = TYPES[path % TYPES.length];
    const [cacheStatus, cacheReason] = DECISIONS[random() < 0.6 ? 0 : zipf(DECISIONS.length)] ?? [];
    const isHit = cacheStatus === "hit";
    const originMs = isHit ? undefined : 15 + zipf(3000);
    const status = [200, 304, 404, 301, 500][random() < 0.8 ? 0 : zipf(5)];
    const userAgent = `Mozilla/5.0 (${random() < 0.5 ? "Linux; Android 15; Mobile" : "Windows NT 10.0; Win64; x64"}) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.${zipf(150)}.0 Safari/537.36`;
    return {
      time,
      address: `2001:db8::${zipf(VISITORS).toString(16)}`,
      cacheStatus,
      cacheReason,
      host: `${["www", "static", "api"][path % 3]}.shop.example`,
      path: `/catalogue/section-${path % 97}/item-${path}.${contentType}`,
      method: random() < 0.95 ? "GET" : "POST",
      userAgent,
      ...describeUserAgent(userAgent),
      attackScore: 99 - zipf(98),
      queryNames: ["", "v", "utm_source", "page&q"][zipf(4)],
      contentType,
      status,
      originStatus: isHit ? 0 : status,
      scheme: "https",
      protocol: random() < 0.7 ? "HTTP/2" : "HTTP/3",
      tlsVersion: "TLSv1.3",
      refererHost: `site-${zipf(300)}.example`,
      country: `C${zipf(120)}`,
      colo: `D${zipf(200)}`,
      asn: 1000 + zipf(5000),
      bytes: 200 + ((path * 7919) % 300_000),
      originMs,
      ttfbMs: (originMs ?? 0) + zipf(20),
      ttl: 3600,
      visits: Number(contentType === "html"),
    };
  };
}
