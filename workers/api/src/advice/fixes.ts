import { type Row, trackersIn } from "@selvedge/analytics";
import { type CacheOverrides, staticTypeOf } from "@selvedge/http-cache";

/** How one kind of advice is applied: by a cache rule for guests, on the paths that gain. */
export interface Fix {
  /** What its rule sets. It is not offered where another rule sets that. */
  sets: "cache_key" | "edge_ttl";
  /** It shares what was not shared before, on the strength of `confirm_public`. */
  sharesMore?: boolean;
  /** Whether it helps a group of requests. */
  suits(row: Row): boolean;
  ruleFor(rows: Row[]): {
    /** Follows "a cache rule that". */
    effect: string;
    caveat: string;
    /** A condition besides the path. */
    only?: string;
    parameters: CacheOverrides;
  };
}

const DAY = 86_400;
const hasType = (row: Row, types: RegExp) => types.test(String(row.contentType));
const isAsset = (row: Row) => staticTypeOf(String(row.path)) === "asset";

const keepForADay: Fix["ruleFor"] = () => ({
  effect: "keeps these files for a day",
  caveat: "Purge one when it changes.",
  parameters: { edge_ttl: { mode: "override_origin", default: DAY } },
});

/** By kind of advice. The other kinds need a change at the origin. */
export const FIXES: Readonly<Record<string, Fix>> = {
  tracking_parameters: {
    sets: "cache_key",
    // A redirect passes its query on.
    suits: (row) => row.status === 200,
    ruleFor(rows) {
      const list = trackersIn(rows);
      const pattern = list.join("|").replaceAll("*", ".*");
      return {
        effect: `leaves ${list.join(", ")} out of the cache key of these URLs`,
        caveat: "The origin still receives the parameters.",
        only: `raw.http.request.uri.query ne "" and all(raw.http.request.uri.args.names[*] matches "^(${pattern})$")`,
        parameters: { cache_key: { custom_key: { query_string: { exclude: { list } } } } },
      };
    },
  },
  cookie_on_static_file: {
    sets: "edge_ttl",
    sharesMore: true,
    // A GIF that sets a cookie is most likely there to count its requests.
    suits: (row) => isAsset(row) && !hasType(row, /^gif$/),
    ruleFor: () => ({
      effect: "keeps these files without their cookie",
      caveat: "They last a day, unless the origin says otherwise.",
      parameters: { edge_ttl: { mode: "respect_origin", default: DAY } },
    }),
  },
  uncacheable_static_file: {
    sets: "edge_ttl",
    sharesMore: true,
    // An image that may not be stored is often a live one, such as a chart.
    suits: (row) =>
      isAsset(row) &&
      hasType(row, /^(css|js|woff2?|[ot]tf)$/) &&
      /^(no-store|zero TTL)$/.test(String(row.cacheReason)),
    ruleFor: keepForADay,
  },
  short_ttl: {
    sets: "edge_ttl",
    // `no-cache` may be how the origin guards a file.
    suits: (row) =>
      isAsset(row) && row.cacheReason === "TTL expired" && !hasType(row, /^(html|json)$/),
    ruleFor: keepForADay,
  },
  no_freshness_information: {
    sets: "edge_ttl",
    sharesMore: true,
    // Text and JSON are for programs, such as a health check, which need the present state.
    suits: (row) => hasType(row, /^(html|xml)$/),
    ruleFor: () => ({
      effect: "keeps these pages for 5 minutes",
      caveat:
        "Guests then get that copy whatever their address, and a change takes up to 5 minutes to show unless you purge.",
      only: 'raw.http.request.uri.query eq ""',
      parameters: { edge_ttl: { mode: "respect_origin", default: 300 } },
    }),
  },
};
