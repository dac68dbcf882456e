export { type CompiledLimit, type CompiledRule, compileRule, type FindList } from "./compile.ts";
export {
  emptyRuleset,
  findRule,
  patchRule,
  placeRule,
  replaceRules,
  revise,
  stamp,
} from "./edit.ts";
export * from "./lists.ts";
export { Refusal } from "./refusal.ts";
export * from "./rule-schema.ts";
export * from "./rulebook.ts";
export * from "./ruleset-schema.ts";
