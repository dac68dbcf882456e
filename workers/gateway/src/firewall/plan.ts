import { type ListContents, listContents, rulebook } from "@selvedge/contract/firewall";
import { errorMessage, log } from "@selvedge/platform";
import {
  type CompiledRule,
  compileRule,
  entryPoint,
  listFinder,
  type Phase,
  type Rulebook,
} from "@selvedge/rules";
import type { ZoneSnapshot } from "../zone/snapshot.ts";

/** The enabled rules of each phase, compiled. */
export interface Plan {
  readonly custom: readonly CompiledRule[];
  readonly rateLimits: readonly CompiledRule[];
  readonly cache: readonly CompiledRule[];
  readonly readsBody: boolean;
  readonly readsScores: boolean;
}

const BODY_FIELD = /^http\.request\.body\.(?!mime|truncated)/;
const SCORER_FIELD = /^cf\.waf\.|^http\.request\.body\.truncated/;

let latest: { book: Rulebook; contents: ListContents; plan: Plan } | undefined;

/** Compiles only when the rules or the lists have changed. */
export function planOf(zone: ZoneSnapshot): Plan {
  const book = zone.read(rulebook);
  const contents = zone.read(listContents);
  if (latest?.book !== book || latest.contents !== contents) {
    latest = { book, contents, plan: compilePlan(book, contents) };
  }
  return latest.plan;
}

function compilePlan(book: Rulebook, { items }: ListContents): Plan {
  const findList = listFinder(book.lists, items);
  const compilePhase = (phase: Phase) =>
    (entryPoint(book, phase)?.rules ?? []).flatMap((rule) => {
      try {
        return rule.enabled ? compileRule(rule, phase, findList) : [];
      } catch (error) {
        // Another release stored it. One rule is lost rather than the site.
        log("error", "firewall.rule_ignored", { rule_id: rule.id, error: errorMessage(error) });
        return [];
      }
    });

  const custom = compilePhase("http_request_firewall_custom");
  const rateLimits = compilePhase("http_ratelimit");
  const cache = compilePhase("http_request_cache_settings");
  const fields = [...custom, ...rateLimits, ...cache].flatMap((rule) => [...rule.fields]);
  const readsBody = fields.some((name) => BODY_FIELD.test(name));
  const readsScores = fields.some((name) => SCORER_FIELD.test(name));
  return { custom, rateLimits, cache, readsBody, readsScores };
}
