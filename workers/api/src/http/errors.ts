import { z } from "zod";

export type ErrorStatus =
  400 | 401 | 403 | 404 | 405 | 409 | 412 | 413 | 415 | 422 | 429 | 500 | 502 | 503 | 507;

/** One entry of the envelope's `errors`. */
export interface Problem {
  code: number;
  message: string;
  source?: { pointer: string };
}

/** Cloudflare's codes, where it has one for the whole status. Others are 10,000 + the status. */
const CODES: Partial<Record<ErrorStatus, number>> = { 401: 10_000, 403: 9109, 404: 7003 };
const MAX_PROBLEMS = 20;

export function codeOf(status: ErrorStatus): number {
  return CODES[status] ?? 10_000 + status;
}

interface ApiErrorOptions {
  /** Replaces the single entry that is made from the message. */
  problems?: Problem[];
  /** What was done before the failure, as the envelope's `result`. */
  result?: unknown;
  headers?: Record<string, string>;
  /** For the log, not for the caller. */
  cause?: unknown;
}

/** A failure whose message is meant for the caller. Any other error becomes a bare 500. */
export class ApiError extends Error {
  override name = "ApiError";
  readonly status: ErrorStatus;
  readonly problems: Problem[];
  readonly result: unknown;
  readonly headers: Record<string, string>;

  constructor(status: ErrorStatus, message: string, options: ApiErrorOptions = {}) {
    super(message, { cause: options.cause });
    this.status = status;
    this.problems = options.problems ?? [{ code: codeOf(status), message }];
    this.result = options.result ?? null;
    this.headers = options.headers ?? {};
  }
}

/** Parses a part of a request, or throws a 400 that names each faulty field. */
export function validate<T>(schema: z.ZodType<T>, input: unknown, part: string): T {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.slice(0, MAX_PROBLEMS).map(({ path, message }) => ({
    code: codeOf(400),
    message: `${z.core.toDotPath([part, ...path])}: ${message}`,
    source: { pointer: path.map((key) => `/${String(key)}`).join("") },
  }));
  throw new ApiError(400, `Invalid ${part}`, { problems });
}
