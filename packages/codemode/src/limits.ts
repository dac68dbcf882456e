export interface Limits {
  /** Wall time of one script, its requests included. */
  timeoutMs: number;
  /** Requests and tool calls of one script, retries and redirects included. */
  maxRequests: number;
  /** Characters of JSON that a call returns. A longer result is cut. */
  maxResultLength: number;
}

export const DEFAULT_LIMITS: Limits = {
  timeoutMs: 60_000,
  maxRequests: 200,
  maxResultLength: 40_000,
};

const MIB = 1024 * 1024;

/** Characters. Bounds the time the host spends parsing. */
export const MAX_CODE_LENGTH = 200_000;
/** Characters of console output, and of an error message, that come back. */
export const MAX_LOG_LENGTH = 8000;
/** One request or response body. It crosses to the sandbox in one RPC message. */
export const MAX_BODY_BYTES = 10 * MIB;
/** All the bodies of one script, both ways: the host may hold them at the same time. */
export const MAX_TOTAL_BYTES = 40 * MIB;
/** Values in one request or tool call, and their nesting. They bound the host's time to encode it. */
export const MAX_MESSAGE_VALUES = 500_000;
export const MAX_MESSAGE_DEPTH = 100;
/** JSON of one value of `store`, of a result that was cut, and of a paused script's replies. */
export const MAX_KEPT_BYTES = MIB;
/** Images in one result, and the bytes of each. */
export const MAX_IMAGES = 4;
export const MAX_IMAGE_BYTES = 3 * MIB;
/** Levels of nesting in a query or a form. */
export const MAX_FORM_DEPTH = 16;
/** Scripts at once in a sandbox that keeps them apart by itself. Others wait. */
export const MAX_SCRIPTS = 32;
/** Characters, with the query. */
export const MAX_URL_LENGTH = 16_384;
export const MAX_REDIRECTS = 5;
export const MAX_RETRIES = 2;
