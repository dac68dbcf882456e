export {
  compileFilter,
  compileValue,
  type Filter,
  type FindList,
  type Options,
} from "./compile/compile.ts";
export { FUNCTIONS } from "./compile/functions.ts";
export { compilePartial } from "./compile/partial.ts";
export { type Ip, networkOf, parseIp, parseIpRange } from "./match/ip.ts";
export * from "./page-rules/schema.ts";
export * from "./phases/cache.ts";
export type { SettingOverrides } from "./phases/config.ts";
export { description, type Site } from "./phases/define.ts";
export * from "./phases/firewall.ts";
export {
  editHeaders,
  editRequestHeaders,
  type HeaderEdit,
  responseHeaderRules,
} from "./phases/headers.ts";
export * from "./phases/index.ts";
export * from "./phases/rate-limits.ts";
export { Refusal } from "./refusal.ts";
export { type AttackScores, Facts, type RequestFacts } from "./request/facts.ts";
export { FIELDS } from "./request/fields.ts";
export { normalizePath } from "./request/parts.ts";
export * from "./routing/decide.ts";
export { loopFromItems, newLoop } from "./routing/loops.ts";
export * from "./routing/verdict.ts";
export { type SecurityHeader, securityHeaderSchema } from "./rulesets/derived.ts";
export {
  emptyRuleset,
  findRule,
  parseRule,
  patchRule,
  placeRule,
  replaceRules,
  revise,
  stamp,
} from "./rulesets/edit.ts";
export * from "./rulesets/plan.ts";
export * from "./rulesets/rulebook.ts";
export * from "./rulesets/schema.ts";
export { ExpressionError } from "./syntax/error.ts";
export { MAX_EXPRESSION_LENGTH } from "./syntax/parser.ts";
export type { Value } from "./types.ts";
