import type { Remedy, Row } from "@selvedge/analytics";
import { DEFAULT_CACHE_SETTINGS, keyedQuery } from "@selvedge/http-cache";
import { arrive, type Decision, decide, Facts, type Plan } from "@selvedge/rules";
import { recordedUrl } from "../analytics/recorded-url.ts";
import { type AdviceRules, kindOf } from "./advice-rules.ts";
import { canBeNamed, draftOf } from "./draft.ts";
import { FIXES, type Fix } from "./fixes.ts";

const isOfGuests = (row: Row) => row.guest !== "no";

/** How each kind of advice is applied, given the rules and the setting that the zone has now. */
export function remediesFor(
  zone: AdviceRules,
  ignoredParameters: string[],
): Record<string, Remedy> {
  const decisionsOn = guestDecisions(zone.compile(), zone.ports);
  const bySetting = { settings: { ...DEFAULT_CACHE_SETTINGS, ignoredParameters }, overrides: {} };

  function remedyOf(kind: string, fix: Fix): Remedy {
    return {
      isApplied(row) {
        if (fix.sets === "cache_key" && keyedQuery(bySetting, recordedUrl(row)) === "") return true;
        const matched = isOfGuests(row) ? decisionsOn(row).flatMap((each) => each.matched) : [];
        return matched.some(({ rule }) => kindOf(rule) === kind);
      },
      suits(row) {
        if (!zone.mayWrite || !isOfGuests(row) || !canBeNamed(row) || !fix.suits(row)) return false;
        if (fix.sharesMore && !zone.canAskAsStranger(String(row.host))) return false;
        return decisionsOn(row).every(
          ({ cache: set = {} }) => set.cache !== false && set[fix.sets] === undefined,
        );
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

/** What the rules do with a guest's request for a row's URL, at each port. Many rows share one. */
function guestDecisions(plan: Plan, ports: string[]): (row: Row) => Decision[] {
  const known = new Map<string, Decision[]>();
  return (row) => {
    const name = `${row.scheme} ${row.host} ${row.path} ${row.queryNames}`;
    let decisions = known.get(name);
    if (!decisions) {
      decisions = ports.map((port) => {
        const request = { method: "GET", url: recordedUrl(row, port), headers: new Headers() };
        const { facts } = arrive(plan, new Facts({ ...request, ip: "", time: Date.now() }));
        return decide(plan, facts);
      });
      known.set(name, decisions);
    }
    return decisions;
  };
}
