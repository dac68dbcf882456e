import { type AnalyticsReader, QueryError } from "@selvedge/analytics";
import type { Answer } from "@selvedge/contract/analytics";
import type { Env } from "../env.ts";
import { ApiError } from "../http/index.ts";

export async function unwrap<T>(pending: Promise<Answer<T>>): Promise<T> {
  const answer = await pending;
  if ("refused" in answer) throw new QueryError(answer.refused);
  if ("unavailable" in answer) throw new ApiError(503, answer.unavailable);
  return answer.value;
}

export function readerOf(env: Env): AnalyticsReader {
  return {
    groups: (query) => unwrap(env.ANALYTICS.groups(query)),
    events: (query) => unwrap(env.ANALYTICS.events(query)),
  };
}

/** Runs `work`, and makes a 400 of a question that it refuses. */
export async function refusing<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof QueryError ? new ApiError(400, error.message) : error;
  }
}
