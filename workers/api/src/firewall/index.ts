import { attackLogThreshold } from "@selvedge/contract/firewall";
import type { Feature } from "../http/index.ts";
import { expressionOperations } from "./expressions.ts";
import { listItemOperations } from "./list-items.ts";
import { listOperations } from "./lists.ts";

export const firewall: Feature = {
  name: "Firewall",
  operations: [...expressionOperations, ...listOperations, ...listItemOperations],
  settings: [attackLogThreshold],
};
