import {
  allOf,
  oneOf,
  type Remedy,
  type Row,
  type Selection,
  trackersIn,
} from "@selvedge/analytics";
import { ignoredQueryParameters } from "@selvedge/contract/cache";
import { decodeDocument } from "@selvedge/contract/documents";
import { rulebook } from "@selvedge/contract/firewall";
import { allows, type Scope } from "@selvedge/contract/scopes";
import { impersonalPattern, MAX_KEY_NAMES, staticTypeOf } from "@selvedge/http-cache";
import { entryPoint, MAX_EXPRESSION_LENGTH, type Ruleset } from "@selvedge/rules";
import type { Env } from "../env.ts";
import { identityOf, readDocument, zoneOf } from "../zone/client.ts";
import { readerOf } from "./reader.ts";

/** These name the reader of an email, for whom a page may be filled in. */
const RECIPIENT_PARAMETERS = ["mc_eid", "mkt_tok", "_hsenc"];
/** Any header can be a credential, so the rules match only requests with none but these. */
const ANONYMOUS = `all(lower(http.request.headers.names[*])[*] matches "${impersonalPattern()}|^(host|connection|te)$")`;
/** Reasons that show a path to be personal at times. */
const PERSONAL = ["private", "no-store", "Authorization", "Cookie", "credentials", "Vary: *"];
const RULE_TTL = 86_400;

interface Context {
  env: Env;
  /** The zone's path, below `/client/v4`. */
  zone: string;
  scopes: readonly Scope[];
  selection: Selection;
}

/** How each kind of advice is applied, given what the zone has now and what the caller may change. */
export async function remediesFor(
  env: Env,
  scopes: readonly Scope[],
  selection: Selection,
): Promise<Record<string, Remedy>> {
  const [{ zoneId }, book] = await Promise.all([identityOf(env), readDocument(env, rulebook)]);
  const context = { env, zone: `/zones/${zoneId}`, scopes, selection };
  const ruleset = entryPoint(book, "http_request_cache_settings");
  return {
    tracking_parameters: await ignoreTrackers(context),
    // An image or script that comes with a cookie may be a CAPTCHA, or hold that session's token.
    cookie_on_static_file: keepForADay(context, ruleset, {
      name: "without_cookie",
      effect: "for a day, without their cookie",
      suits: (row) => /^(css|woff2?|[ot]tf)$/.test(String(row.contentType)),
      unless: PERSONAL,
    }),
    // Only what the cache shares already: `no-cache` may be how the origin guards a file.
    short_ttl: keepForADay(context, ruleset, {
      name: "longer_ttl",
      effect: "for a day (purge them when they change)",
      suits: (row) =>
        row.cacheReason === "TTL expired" && !/^(html|json)$/.test(String(row.contentType)),
      unless: [...PERSONAL, "Set-Cookie", "no-cache"],
    }),
  };
}

async function ignoreTrackers({ env, zone, scopes }: Context): Promise<Remedy> {
  const stored = await zoneOf(env).read(ignoredQueryParameters.name);
  const ignored = decodeDocument(ignoredQueryParameters, stored);
  const missingFor = (rows: Row[]) => trackersIn(rows).filter((name) => !ignored.includes(name));
  const setting = {
    method: "PATCH",
    path: `${zone}/settings/${ignoredQueryParameters.id}`,
  } as const;
  return {
    isApplied: (row) => missingFor([row]).length === 0,
    async callsFor(rows) {
      const added = missingFor(rows).filter((name) => !RECIPIENT_PARAMETERS.includes(name));
      const value = [...ignored, ...added];
      if (added.length === 0 || value.length > MAX_KEY_NAMES) return undefined;
      if (!allows(scopes, "cache:write")) return undefined;
      const names = added.join(", ");
      return {
        actions: [
          {
            ...setting,
            description: `Add ${names} to the ignored query parameters. The origin still receives them.`,
            body: { value },
            if_match: `"${stored?.revision ?? 0}"`,
          },
        ],
        undo: [
          {
            ...setting,
            description: `Take ${names} out of the ignored query parameters.`,
            body: { value: ignored },
          },
          {
            method: "POST",
            path: `${zone}/purge_cache`,
            description: "Purge everything, as any copy may have been fetched with one of them.",
            body: { purge_everything: true },
          },
        ],
      };
    },
  };
}

interface Keeping {
  name: string;
  effect: string;
  suits(row: Row): boolean;
  /** Cache reasons, any of which rules a path out. */
  unless: string[];
}

const clauseOf = ({ host, path }: Row) =>
  `(http.host eq "${host}" and http.request.uri.path eq "${path}")`;
const expressionOf = (clauses: string[]) => `(${clauses.join(" or ")}) and ${ANONYMOUS}`;

/** Visitors choose hosts and paths, so only those that need no escape go into an expression. */
const isPlainAsset = ({ host, path }: Row) =>
  /^[\w.-]+\/[\w./~@+-]+$/.test(`${host}${path}`) && staticTypeOf(String(path)) === "asset";

/** A cache rule for named files. What it stores is served only where it matches, so needs no purge. */
function keepForADay(context: Context, ruleset: Ruleset | undefined, keeping: Keeping): Remedy {
  const prefix = `advice_${keeping.name}_`;
  const present = ruleset?.rules.filter(({ ref, enabled }) => enabled && ref.startsWith(prefix));
  return {
    isApplied: (row) => present?.some((rule) => rule.expression.includes(clauseOf(row))) ?? false,
    async callsFor(rows) {
      if (!ruleset || !allows(context.scopes, "rules.cache:write")) return undefined;
      const suitable = rows.filter((row) => isPlainAsset(row) && keeping.suits(row));
      const files = await neverSeenAs(context, keeping.unless, suitable);
      while (expressionOf(files.map(clauseOf)).length > MAX_EXPRESSION_LENGTH) files.pop();
      if (files.length === 0) return undefined;
      // A call that is sent twice has the same ref, and is refused.
      const ref = prefix + ruleset.version;
      const path = `${context.zone}/rulesets/${ruleset.id}/rules`;
      const names = [...new Set(files.map((file) => file.path))].join(", ");
      return {
        actions: [
          {
            method: "POST",
            path,
            description: `Add a cache rule that keeps these files ${keeping.effect}: ${names}. It is for visitors with no cookie or other credential, and your own rules overrule it.`,
            body: {
              ref,
              description: `Advice: keep files ${keeping.effect}`,
              expression: expressionOf(files.map(clauseOf)),
              action: "set_cache_settings",
              action_parameters: { edge_ttl: { mode: "override_origin", default: RULE_TTL } },
              position: { before: "" },
            },
          },
        ],
        undo: [{ method: "DELETE", path: `${path}/${ref}`, description: "Delete that rule." }],
      };
    },
  };
}

/** More than one expression can hold. */
const MAX_FILES = 60;

/** The busiest files, less those that had one of these reasons, whatever the reader's filter. */
async function neverSeenAs({ env, selection }: Context, reasons: string[], rows: Row[]) {
  const files = [...new Map(rows.map((row) => [clauseOf(row), row])).values()].slice(0, MAX_FILES);
  if (files.length === 0) return files;
  const paths = files.map(({ path }) => String(path));
  const seen = await readerOf(env).groups({
    ...selection,
    filter: allOf(oneOf("cacheReason", reasons), oneOf("path", paths)),
    by: ["path"],
    metrics: { requests: { fn: "count" } },
    orderBy: [],
    limit: MAX_FILES,
  });
  return files.filter((file) => !seen.some(({ path }) => path === file.path));
}
