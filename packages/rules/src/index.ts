export { compileFilter, compileValue, type Filter, type Options } from "./compile/compile.ts";
export { FUNCTIONS } from "./compile/functions.ts";
export { type Ip, networkOf, parseIp, parseIpRange } from "./match/ip.ts";
export { createList, type List, type ListKind } from "./match/list.ts";
export { type AttackScores, Facts, type RequestFacts } from "./request/facts.ts";
export { FIELDS } from "./request/fields.ts";
export {
  type CompiledLimit,
  type CompiledRule,
  compileRule,
  type FindList,
} from "./rulesets/compile.ts";
export {
  emptyRuleset,
  findRule,
  patchRule,
  placeRule,
  replaceRules,
  revise,
  stamp,
} from "./rulesets/edit.ts";
export * from "./rulesets/lists.ts";
export { Refusal } from "./rulesets/refusal.ts";
export * from "./rulesets/rule-schema.ts";
export * from "./rulesets/rulebook.ts";
export * from "./rulesets/ruleset-schema.ts";
export { ExpressionError } from "./syntax/error.ts";
export { MAX_EXPRESSION_LENGTH } from "./syntax/parser.ts";
export type { Value } from "./types.ts";
