import type { AdviceAction } from "@selvedge/analytics";
import { configOf, hasOriginsInZone, isLocal } from "@selvedge/config";
import { rulebook } from "@selvedge/contract/firewall";
import { allows, type Principal } from "@selvedge/contract/scopes";
import { cacheRules, entryPoint, type Phase, Plan, type Rule } from "@selvedge/rules";
import type { Env } from "../env.ts";
import { identityOf, readDocument } from "../zone/client.ts";
import type { Draft } from "./draft.ts";

type CacheRule = Rule<typeof cacheRules>;

const BEARING_ON_CACHE: Phase[] = ["http_request_transform", cacheRules.name];
const PORT = /(?<=:)\d+(?=[/?]|$)/;

/** The kind of advice that a rule applies. Its `ref` is the only record of that. */
export function kindOf({ ref }: Pick<Rule, "ref">): string | undefined {
  return /^advice_(\w+)_\d+$/.exec(ref)?.[1];
}

export type AdviceRules = Awaited<ReturnType<typeof readAdviceRules>>;

/** The zone's cache rules, and the calls by which this caller can add and delete those of advice. */
export async function readAdviceRules(env: Env, { scopes }: Principal) {
  const [{ zoneId }, book] = await Promise.all([identityOf(env), readDocument(env, rulebook)]);
  const ruleset = entryPoint(book, cacheRules.name);
  const path = `/zones/${zoneId}/rulesets/${ruleset?.id}/rules`;
  const mayWrite = ruleset !== undefined && allows(scopes, "rules.cache:write");

  const undoOf = (ref: string): AdviceAction[] =>
    mayWrite ? [{ method: "DELETE", path: `${path}/${ref}` }] : [];

  function callsFor(kind: string, { preview, rule }: Draft) {
    // A call that is sent twice has the same ref, and is refused.
    const ref = `advice_${kind}_${ruleset?.version}`;
    // It goes first, so that the owner's own rules overrule it.
    const body = { ref, ...rule, action: "set_cache_settings", position: { before: "" } };
    const actions: AdviceAction[] = [{ method: "POST", path, body }];
    return { actions, preview, undo: undoOf(ref) };
  }

  // A rule that reads a list does not compile here. It is about some visitors only.
  const rulesets = book.rulesets.filter(({ phase }) => BEARING_ON_CACHE.includes(phase));
  const compile = () => new Plan({ rulesets, pageRules: book.pageRules }, () => undefined);

  // Requests are recorded without their port, so they may have had any that a Page Rule names.
  const named = book.pageRules.map(({ targets: [{ constraint }] }) => PORT.exec(constraint.value));
  const ports = [...new Set(["", ...named.map((match) => match?.[0] ?? "")])];

  // Cloudflare tells an origin outside the zone the visitor's address, whatever a Worker sends.
  const canAskAsStranger = (host: string) => isLocal(env) || hasOriginsInZone(configOf(env), host);

  const rules = (ruleset?.rules ?? []) as CacheRule[];
  return { rules, ports, mayWrite, canAskAsStranger, compile, callsFor, undoOf };
}
