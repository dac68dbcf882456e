import { rulebook } from "@selvedge/contract/firewall";
import { alwaysUseHttps, securityHeader } from "@selvedge/contract/rules";
import type { ZoneSnapshot } from "@selvedge/contract/snapshot";
import { errorMessage, log } from "@selvedge/platform";
import { type FindList, Plan } from "@selvedge/rules";
import { listsOf } from "../../zone/lists.ts";

let latest:
  | { zone: ZoneSnapshot; lists: FindList; inputs: readonly unknown[]; plan: Plan }
  | undefined;

/** Compiles only when the rules, the lists or a setting that stands for rules has changed. */
export function planOf(zone: ZoneSnapshot): Plan {
  // A list can arrive after its zone.
  const lists = listsOf(zone);
  if (latest?.zone === zone && latest.lists === lists) return latest.plan;
  const book = zone.read(rulebook);
  const https = zone.read(alwaysUseHttps);
  const header = zone.read(securityHeader);
  const inputs = [book, lists, https, header];
  const plan = latest?.inputs.every((input, index) => input === inputs[index])
    ? latest.plan
    : new Plan(
        { ...book, alwaysUseHttps: https === "on", securityHeader: header },
        lists,
        (id, error) =>
          log("error", "firewall.rule_ignored", { rule_id: id, error: errorMessage(error) }),
      );
  latest = { zone, lists, inputs, plan };
  return plan;
}
