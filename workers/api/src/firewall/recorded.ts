import type { Row } from "@selvedge/analytics";
import { classOf } from "@selvedge/attack-score";
import { allows, type Principal } from "@selvedge/contract/scopes";
import { Facts } from "@selvedge/rules";
import { recordedUrl } from "../analytics/recorded-url.ts";
import { ApiError } from "../http/index.ts";

export function requireAnalytics({ scopes }: Principal): void {
  if (allows(scopes, "analytics:read")) return;
  throw new ApiError(403, "This reads recorded traffic, which needs the scope analytics:read");
}

/** The fields of the rules language that the `http` dataset can rebuild, and from which dimension. */
const DIMENSIONS: readonly (readonly [field: RegExp, dimension: string])[] = [
  [/^http\.host$/, "host"],
  [/^http\.request\.method$/, "method"],
  [/^http\.request\.version$/, "protocol"],
  [/^ssl$/, "scheme"],
  [/^(raw\.)?http\.request\.uri\.path/, "path"],
  [/^http\.user_agent$/, "userAgent"],
  [/^ip\.(src|geoip)\.(country|is_in_european_union)$/, "country"],
  [/^ip\.(src|geoip)\.asnum$/, "asn"],
  [/^cf\.waf\.score(\.class)?$/, "attackScore"],
];

export function dimensionOf(field: string): string | undefined {
  return DIMENSIONS.find(([pattern]) => pattern.test(field))?.[1];
}

/** A request with what a group of recorded ones have in common, and which of its fields are true. */
export function recordedRequest(row: Row): [Facts, isKnown: (field: string) => boolean] {
  const score = Number(row.attackScore ?? 0);
  const facts = new Facts({
    method: String(row.method),
    url: recordedUrl(row),
    headers: new Headers({ "user-agent": String(row.userAgent ?? "").replaceAll(/\p{Cc}/gu, " ") }),
    httpVersion: String(row.protocol || "HTTP/1.1"),
    country: String(row.country ?? "") || undefined,
    asn: Number(row.asn) || undefined,
    scores: { score, sqli: score, xss: score, rce: score, class: classOf(score) },
    ip: "",
    time: 0,
  });
  // With the rule in force, a request that went unscored would have had a score.
  const isScored = score >= 1 && score <= 99;
  return [
    facts,
    (field) => (field.startsWith("cf.waf.") ? isScored : true) && !!dimensionOf(field),
  ];
}
