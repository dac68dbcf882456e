import {
  allOf,
  anyOf,
  type Filter,
  type Gain,
  oneOf,
  type Row,
  trackersIn,
} from "@selvedge/analytics";
import { type CacheOverrides, staticTypeOf } from "@selvedge/http-cache";
import { type cacheRules, MAX_EXPRESSION_LENGTH, type Rule } from "@selvedge/rules";

/**
 * The cache rule that applies one kind of advice. What a rule stores is served only where it
 * matches, so neither adding nor deleting it needs a purge.
 */
export interface Fix {
  /** Whether it helps a group of requests. */
  suits(row: Row): boolean;
  /** What it sets. It is not offered where another rule sets that. */
  sets: keyof CacheOverrides;
  /** The rule for as many of these paths as it can take. */
  draft(gains: Gain[]): Draft;
  /** The recorded requests that such a rule concerns. */
  concerns(rule: Rule<typeof cacheRules>): Filter;
}

export interface Draft {
  covered: Gain[];
  /** What the rule does, for the one who decides on it. */
  preview: string;
  rule: { description: string; expression: string; action_parameters: CacheOverrides };
}

/** These name the reader of an email, for whom a page may be filled in. */
const RECIPIENT_PARAMETERS = ["mc_eid", "mkt_tok", "_hsenc"];

const ignoreTrackers: Fix = {
  suits: (row) => !trackersIn([row]).some((name) => RECIPIENT_PARAMETERS.includes(name)),
  sets: "cache_key",
  draft(gains) {
    const list = trackersIn(gains.flatMap(({ rows }) => rows));
    const pattern = list.join("|").replaceAll("*", ".*");
    return {
      covered: gains,
      preview: `Add a cache rule that leaves ${list.join(", ")} out of the cache key, for URLs with no other parameter. The origin still receives them.`,
      rule: {
        description: `Advice: ignore ${list.join(", ")}`,
        expression: `http.request.uri.query ne "" and all(http.request.uri.args.names[*] matches "^(${pattern})$")`,
        action_parameters: { cache_key: { custom_key: { query_string: { exclude: { list } } } } },
      },
    };
  },
  concerns({ action_parameters: { cache_key } }) {
    const names = cache_key?.custom_key?.query_string?.exclude?.list ?? [];
    const like = (name: string) => `%${name.replace("*", "").replaceAll(/[\\%_]/g, "\\$&")}%`;
    return anyOf(
      ...names.map((name): Filter => ({ field: "queryNames", op: "like", value: like(name) })),
    );
  },
};

/** In the preview. The rule has them all. */
const PATHS_NAMED = 10;
/** More than one expression can hold of real paths. */
const MAX_PATHS = 200;

interface Keeping {
  suits(row: Row): boolean;
  /** Such as "these files for a day". */
  what: string;
  caveat: string;
  /** A condition besides the path. */
  only?: string;
  parameters: CacheOverrides;
}

/** Keeps named paths for guests. Only a stranger's copy is stored, so none can be personal. */
function keep({ suits, what, caveat, only, parameters }: Keeping): Fix {
  function expressionOf(gains: Gain[]): string {
    const clauses = [...Map.groupBy(gains, ({ host }) => host)].map(([host, group]) => {
      const paths = group.map(({ path }) => `"${path}"`).join(" ");
      return `(http.host eq "${host}" and raw.http.request.uri.path in {${paths}})`;
    });
    return ["selvedge.guest", only, `(${clauses.join(" or ")})`].filter(Boolean).join(" and ");
  }
  return {
    // Visitors choose hosts and paths, so only those that need no escape go into an expression.
    suits: (row) =>
      row.guest !== "no" && /^[\w.-]+\/[\w./~@+%-]*$/.test(`${row.host}${row.path}`) && suits(row),
    sets: "edge_ttl",
    draft(gains) {
      // Each trip brings a second one, as a stranger, which the saving has to pay for.
      const covered = gains.filter(({ requests, trips }) => requests >= trips).slice(0, MAX_PATHS);
      while (expressionOf(covered).length > MAX_EXPRESSION_LENGTH) covered.pop();
      const paths = [...new Set(covered.map(({ path }) => path))];
      const more = paths.length > PATHS_NAMED ? ` and ${paths.length - PATHS_NAMED} more` : "";
      return {
        covered,
        preview: `Add a cache rule that keeps ${what}, for visitors who are not signed in: ${paths.slice(0, PATHS_NAMED).join(", ")}${more}. Each is shared only if a stranger gets the very same from the origin. ${caveat}`,
        rule: {
          description: `Advice: keep ${what}`,
          expression: expressionOf(covered),
          action_parameters: { ...parameters, confirm_public: true },
        },
      };
    },
    concerns({ expression }) {
      const paths = expression.match(/(?<=")\/[^"]*/g) ?? [];
      return allOf(oneOf("path", paths), oneOf("method", ["GET"]));
    },
  };
}

function keepFiles(suits: Keeping["suits"], what = "these files for a day"): Fix {
  return keep({
    suits: (row) => staticTypeOf(String(row.path)) === "asset" && suits(row),
    what,
    caveat: "Purge one when it changes.",
    parameters: { edge_ttl: { mode: "override_origin", default: 86_400 } },
  });
}

const hasType = (row: Row, types: RegExp) => types.test(String(row.contentType));

/** By kind of advice. The other kinds need a change at the origin. */
export const FIXES: Readonly<Record<string, Fix>> = {
  tracking_parameters: ignoreTrackers,
  // A GIF that sets a cookie is most likely there to count its requests.
  cookie_on_static_file: keepFiles(
    (row) => !hasType(row, /^gif$/),
    "these files for a day, without their cookie",
  ),
  // An image that may not be stored is often a live one, such as a chart.
  uncacheable_static_file: keepFiles(
    (row) =>
      /^(no-store|zero TTL)$/.test(String(row.cacheReason)) &&
      hasType(row, /^(css|js|woff2?|[ot]tf)$/),
  ),
  // `no-cache` may be how the origin guards a file.
  short_ttl: keepFiles(
    (row) => row.cacheReason === "TTL expired" && !hasType(row, /^(html|json)$/),
  ),
  // Text and JSON are for programs, such as a health check, which need the present state.
  no_freshness_information: keep({
    suits: (row) => hasType(row, /^(html|xml)$/),
    what: "these pages for 5 minutes",
    caveat: "A change takes up to that long to show, unless you purge.",
    only: 'http.request.uri.query eq ""',
    parameters: { cache: true, edge_ttl: { mode: "respect_origin", default: 300 } },
  }),
};
