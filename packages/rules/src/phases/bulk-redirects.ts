import { z } from "zod";
import { Refusal } from "../refusal.ts";
import type { Facts } from "../request/facts.ts";
import { action, definePhase } from "./define.ts";

const FROM_LIST = ["action_parameters", "from_list"];

const fromList = z.strictObject({
  name: z.string().describe("The name of a list of the kind redirect"),
  key: z.enum(["http.request.full_uri", "raw.http.request.full_uri"]),
});

export const bulkRedirects = definePhase({
  name: "http_request_redirect",
  number: 11,
  area: "rules.redirects",
  kind: "root",
  title: "Bulk redirects",
  noun: "bulk redirect rule",
  description:
    "Each rule turns on a list of redirects. The first rule whose list has the URL redirects it.",
  changesUrl: true,
  actions: [action("redirect", { action_parameters: z.strictObject({ from_list: fromList }) })],
  templates: [
    {
      description: "Redirect the URLs in a list",
      expression: "http.request.full_uri in $moved",
      action: "redirect",
      action_parameters: { from_list: { name: "moved", key: "http.request.full_uri" } },
    },
  ],
  compile(rule, compiler) {
    const { name, key } = rule.action_parameters.from_list;
    const { redirect: find, sources } = compiler.options.list?.(name) ?? {};
    if (!find) {
      const message = `There is no list of redirects named ${JSON.stringify(name)}`;
      throw new Refusal("invalid", message, [...FROM_LIST, "name"]);
    }
    compiler.lists.add(name);
    const { evaluate } = compiler.value(key, [...FROM_LIST, "key"]);
    return { redirect: (facts: Facts) => find(evaluate(facts) as string), sources };
  },
});
