import { type Config, configOf, DEFAULT_POOL } from "@selvedge/config";
import { rulebook } from "@selvedge/contract/firewall";
import { alwaysUseHttps, securityHeader } from "@selvedge/contract/rules";
import {
  loopFromItems,
  newLoop,
  Plan,
  type Rulebook,
  rulesUsing,
  type Site,
  type ZoneRules,
} from "@selvedge/rules";
import type { List } from "@selvedge/rules/lists";
import type { Env } from "../env.ts";
import { ApiError } from "../http/index.ts";
import { readLists } from "../lists/indexes.ts";
import { readDocument } from "../zone/client.ts";

export function siteOf(config: Config): Site {
  return {
    origins: [...new Set([DEFAULT_POOL, ...Object.keys(config.origins)])],
    hosts: config.hosts ?? config.deploy.domains,
  };
}

export async function readZoneRules(env: Env): Promise<Rulebook & ZoneRules> {
  const [book, https, header] = await Promise.all([
    readDocument(env, rulebook),
    readDocument(env, alwaysUseHttps),
    readDocument(env, securityHeader),
  ]);
  return { ...book, alwaysUseHttps: https === "on", securityHeader: header };
}

/** Refuses `changes` to the zone's rules if they make a redirect loop. */
export async function checkForLoops(env: Env, config: Config, changes: Partial<ZoneRules>) {
  const before = await readZoneRules(env);
  const lists = await readLists(env, JSON.stringify([before.rulesets, changes.rulesets]));
  const after = new Plan({ ...before, ...changes }, lists);
  const loop = newLoop(() => new Plan(before, lists), after, siteOf(config));
  if (loop) throw new ApiError(400, loop);
}

/** Refuses a list's next state if its redirects with these keys lead into a loop. */
export async function checkItemsForLoops(
  env: Env,
  name: string,
  list: List,
  keys?: ReadonlySet<string>,
) {
  const rules = await readZoneRules(env);
  if (!list.sources || rulesUsing(rules, name).length === 0) return;
  const others = await readLists(env, JSON.stringify(rules.rulesets), name);
  const plan = new Plan(rules, (wanted) => (wanted === name ? list : others(wanted)));
  const loop = loopFromItems(plan, siteOf(configOf(env)), keys?.values() ?? list.sources());
  if (loop) throw new ApiError(400, loop);
}
