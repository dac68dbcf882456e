export { compileFilter, compileValue, type Filter, type Options } from "./compile/compile.ts";
export { FUNCTIONS } from "./compile/functions.ts";
export { type Ip, networkOf, parseIp, parseIpRange } from "./match/ip.ts";
export { createList, type List, type ListKind } from "./match/list.ts";
export { type AttackScores, Facts, type RequestFacts } from "./request/facts.ts";
export { FIELDS } from "./request/fields.ts";
export { ExpressionError } from "./syntax/error.ts";
export { MAX_EXPRESSION_LENGTH } from "./syntax/parser.ts";
export type { Value } from "./types.ts";
