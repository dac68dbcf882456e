import { configOf } from "@selvedge/config";
import { alwaysUseHttps, phaseDescriptionSchema, securityHeader } from "@selvedge/contract/rules";
import { PHASES } from "@selvedge/rules";
import { z } from "zod";
import {
  ACCOUNT,
  type CheckedSetting,
  type Feature,
  type Operation,
  operation,
  ZONE,
} from "../http/index.ts";
import { pageRuleOperations } from "./page-rules.ts";
import { addToPhase, ruleOperations } from "./rules.ts";
import { rulesetOperations } from "./rulesets.ts";
import { versionOperations } from "./versions.ts";
import { checkForLoops } from "./zone-rules.ts";

const phases = z.array(phaseDescriptionSchema);

const listPhases = operation({
  id: "phases-list",
  method: "GET",
  path: `${ZONE}/rulesets/phases`,
  summary: "List the phases in the order that they run, each with its actions and templates",
  scope: null,
  result: phases,
  handle: () => phases.parse(PHASES),
});

/** Cloudflare keeps some entry points under the account. The operations are the same. */
function underAccount(operation: Operation): Operation {
  return {
    ...operation,
    id: `account-${operation.id}`,
    path: operation.path.replace(ZONE, ACCOUNT),
    summary: `${operation.summary}, under the account`,
    description: undefined,
  };
}

const httpsSetting: CheckedSetting<"on" | "off"> = {
  ...alwaysUseHttps,
  check: (value, env) => checkForLoops(env, configOf(env), { alwaysUseHttps: value === "on" }),
};

const common = [...rulesetOperations, ...ruleOperations, ...versionOperations];

export const rulesets: Feature = {
  name: "Rules",
  operations: [
    listPhases,
    ...PHASES.map(addToPhase),
    ...common,
    ...common.map(underAccount),
    ...pageRuleOperations,
  ],
  settings: [httpsSetting, securityHeader],
};
