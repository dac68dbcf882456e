import { attackLogThreshold } from "@selvedge/contract/firewall";
import type { Feature } from "../http/index.ts";
import { expressionOperations } from "./expressions.ts";

export const firewall: Feature = {
  name: "Firewall",
  operations: expressionOperations,
  settings: [attackLogThreshold],
};
