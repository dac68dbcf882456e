import { attackLogThreshold } from "@selvedge/contract/firewall";
import type { Feature } from "../http/index.ts";
import { expressionOperations } from "./expressions.ts";
import { listItemOperations } from "./list-items.ts";
import { listOperations } from "./lists.ts";
import { ruleOperations } from "./rules.ts";
import { rulesetOperations } from "./rulesets.ts";
import { versionOperations } from "./versions.ts";

export const firewall: Feature = {
  name: "Firewall",
  operations: [
    ...rulesetOperations,
    ...ruleOperations,
    ...versionOperations,
    ...expressionOperations,
    ...listOperations,
    ...listItemOperations,
  ],
  settings: [attackLogThreshold],
};
