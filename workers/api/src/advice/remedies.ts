import type { Remedy, Row } from "@selvedge/analytics";
import { DEFAULT_CACHE_SETTINGS, keyedQuery } from "@selvedge/http-cache";
import { arrive, type Decision, decide, Facts, type Plan } from "@selvedge/rules";
import { type AdviceRules, kindOf } from "./advice-rules.ts";
import { canBeNamed, draftOf } from "./draft.ts";
import { FIXES, type Fix } from "./fixes.ts";

/** How each kind of advice is applied, given the rules and the setting that the zone has now. */
export function remediesFor(
  zone: AdviceRules,
  ignoredParameters: string[],
): Record<string, Remedy> {
  const decisionOn = guestDecisions(zone.compile());
  const bySetting = { settings: { ...DEFAULT_CACHE_SETTINGS, ignoredParameters }, overrides: {} };

  function remedyOf(kind: string, fix: Fix): Remedy {
    const reaches = (row: Row) => fix.isForEverybody || row.guest !== "no";
    return {
      isApplied(row) {
        if (fix.sets === "cache_key" && keyedQuery(bySetting, urlOf(row)) === "") return true;
        return reaches(row) && decisionOn(row).matched.some(({ rule }) => kindOf(rule) === kind);
      },
      suits(row) {
        if (!zone.mayWrite || !reaches(row) || !canBeNamed(row) || !fix.suits(row)) return false;
        const { cache: set = {} } = decisionOn(row);
        return set.cache !== false && set[fix.sets] === undefined;
      },
      callsFor(gains) {
        const draft = draftOf(fix, gains);
        return draft && { covered: draft.covered, ...zone.callsFor(kind, draft) };
      },
    };
  }
  return Object.fromEntries(
    Object.entries(FIXES).map(([kind, fix]) => [kind, remedyOf(kind, fix)]),
  );
}

/** What the rules do with a guest's request for a row's URL. Many rows share one. */
function guestDecisions(plan: Plan): (row: Row) => Decision {
  const decisions = new Map<string, Decision>();
  return (row) => {
    const name = `${row.scheme} ${row.host} ${row.path} ${row.queryNames}`;
    let decision = decisions.get(name);
    if (!decision) {
      const request = { method: "GET", url: urlOf(row), headers: new Headers() };
      const { facts } = arrive(plan, new Facts({ ...request, ip: "", time: Date.now() }));
      decision = decide(plan, facts);
      decisions.set(name, decision);
    }
    return decision;
  };
}

function urlOf({ scheme, host, path, queryNames }: Row): URL {
  const url = new URL(`${scheme === "http" ? "http" : "https"}://host.invalid`);
  url.hostname = String(host);
  url.pathname = String(path);
  url.search = String(queryNames).replaceAll(/[^&]+/g, "$&=1");
  return url;
}
