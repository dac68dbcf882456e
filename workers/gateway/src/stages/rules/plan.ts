import { listContents, rulebook } from "@selvedge/contract/firewall";
import { alwaysUseHttps, securityHeader } from "@selvedge/contract/rules";
import type { ZoneSnapshot } from "@selvedge/contract/snapshot";
import { errorMessage, log } from "@selvedge/platform";
import { listFinder, Plan } from "@selvedge/rules";

let latest: { zone: ZoneSnapshot; inputs: readonly unknown[]; plan: Plan } | undefined;

/** Compiles only when the rules, the lists or a setting that stands for rules has changed. */
export function planOf(zone: ZoneSnapshot): Plan {
  if (latest?.zone === zone) return latest.plan;
  const book = zone.read(rulebook);
  const lists = zone.read(listContents);
  const https = zone.read(alwaysUseHttps);
  const header = zone.read(securityHeader);
  const inputs = [book, lists, https, header];
  const plan = latest?.inputs.every((input, index) => input === inputs[index])
    ? latest.plan
    : new Plan(
        { ...book, alwaysUseHttps: https === "on", securityHeader: header },
        listFinder(book.lists, lists.items),
        (id, error) =>
          log("error", "firewall.rule_ignored", { rule_id: id, error: errorMessage(error) }),
      );
  latest = { zone, inputs, plan };
  return plan;
}
