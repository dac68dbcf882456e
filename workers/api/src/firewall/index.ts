import { attackLogThreshold, challengeTtl, eventDetails } from "@selvedge/contract/firewall";
import type { Feature } from "../http/index.ts";
import { decideOperation } from "./decisions.ts";
import { eraseDetails } from "./details.ts";
import { expressionOperations } from "./expressions.ts";
import { previewOperation } from "./preview.ts";

export const firewall: Feature = {
  name: "Firewall",
  operations: [...expressionOperations, previewOperation, decideOperation, eraseDetails],
  settings: [attackLogThreshold, eventDetails, challengeTtl],
};
