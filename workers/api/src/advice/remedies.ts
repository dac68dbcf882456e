import type { Remedy, Row } from "@selvedge/analytics";
import { DEFAULT_CACHE_SETTINGS, keyedQuery } from "@selvedge/http-cache";
import { type Decision, decide, Facts } from "@selvedge/rules";
import { type AdviceRules, kindOf } from "./advice-rules.ts";
import { FIXES, type Fix } from "./fixes.ts";

/** How each kind of advice is applied, given the rules and the setting that the zone has now. */
export function remediesFor(
  zone: AdviceRules,
  ignoredParameters: string[],
): Record<string, Remedy> {
  const plan = zone.compile();
  const decisions = new Map<string, Decision>();
  /** What the cache rules do with a guest's request for the row's URL. */
  function decisionOn(row: Row): Decision {
    const name = `${row.host} ${row.path} ${row.queryNames}`;
    const request = () => ({ method: "GET", url: urlOf(row), headers: new Headers() });
    const decision =
      decisions.get(name) ?? decide(plan, new Facts({ ...request(), ip: "", time: Date.now() }));
    decisions.set(name, decision);
    return decision;
  }
  const bySetting = { settings: { ...DEFAULT_CACHE_SETTINGS, ignoredParameters }, overrides: {} };

  const remedyOf = (kind: string, fix: Fix): Remedy => ({
    isApplied(row) {
      if (fix.sets === "cache_key" && keyedQuery(bySetting, urlOf(row)) === "") return true;
      // The rules that set a TTL are for guests alone.
      if (fix.sets === "edge_ttl" && row.guest === "no") return false;
      return decisionOn(row).matched.some(({ rule }) => kindOf(rule) === kind);
    },
    suits(row) {
      if (!zone.mayWrite || !fix.suits(row)) return false;
      const { cache: set = {} } = decisionOn(row);
      return set.cache !== false && set[fix.sets] === undefined;
    },
    callsFor(gains) {
      const draft = fix.draft(gains);
      return draft.covered.length === 0
        ? undefined
        : { covered: draft.covered, ...zone.callsFor(kind, draft) };
    },
  });
  return Object.fromEntries(
    Object.entries(FIXES).map(([kind, fix]) => [kind, remedyOf(kind, fix)]),
  );
}

function urlOf({ host, path, queryNames }: Row): URL {
  const url = new URL("https://host.invalid");
  url.hostname = String(host);
  url.pathname = String(path);
  url.search = String(queryNames).replaceAll(/[^&]+/g, "$&=1");
  return url;
}
