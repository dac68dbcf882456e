import { errorMessage } from "@selvedge/platform/log";
import type { Attempt, Failure } from "./sandbox/protocol.ts";

/** An error with the response that caused it. Scripts get the same fields. */
export class ResponseError extends Error {
  readonly response: Omit<Failure, "message">;

  constructor(message: string, response: Omit<Failure, "message">) {
    super(message);
    this.response = response;
  }
}

/** Turns an error into plain data, so that no host stack trace reaches a script. */
export async function attempt<T>(work: () => T | Promise<T>): Promise<Attempt<T>> {
  try {
    return { value: await work() };
  } catch (error) {
    const response = error instanceof ResponseError ? error.response : {};
    return { error: { message: errorMessage(error), ...response } };
  }
}

/** The reverse of `attempt`. */
export function settle<T>(outcome: Attempt<T>): T {
  if ("value" in outcome) return outcome.value;
  const { message, ...response } = outcome.error;
  throw new ResponseError(message, response);
}
