export { requireMatch, Tagged } from "./conditional.ts";
export { Page, pageInfo, pageQuery, paginate } from "./envelope.ts";
export { ApiError, codeOf, type Problem, validate } from "./errors.ts";
export { readBytes } from "./input.ts";
export {
  ACCOUNT,
  type Call,
  type CheckedSetting,
  type Feature,
  type Operation,
  operation,
  ZONE,
} from "./operation.ts";
