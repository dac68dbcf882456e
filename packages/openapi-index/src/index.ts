export { Archive, defineLazy, type Operation } from "./archive.ts";
export { type Client, describeField, describeOperation } from "./describe/operation.ts";
export { describeTool } from "./describe/tool.ts";
export { FORMAT_VERSION } from "./format.ts";
export { checkInputs, fieldSchema, inputNames, isStringSchema } from "./inputs.ts";
export {
  asArray,
  asObject,
  asText,
  clip,
  firstSentence,
  isObject,
  type JsonObject,
} from "./json.ts";
export {
  chooseMedia,
  isFormType,
  isJsonType,
  isMultipartType,
  isTextType,
  opaqueTypes,
  preferredMedia,
} from "./media.ts";
export { findOperation, suggestOperations } from "./routes.ts";
export { buildSearchIndex, type SearchIndex } from "./search/build.ts";
export { toolEntry } from "./search/entries.ts";
export { Lexicon, type Meaning } from "./search/lexicon.ts";
export { type Corpus, rank } from "./search/rank.ts";
export { terms } from "./search/terms.ts";
export { serverUrl } from "./server-url.ts";
