import { z } from "zod";
import { Tagged } from "./conditional.ts";
import type { ApiError } from "./errors.ts";

/** A result with `result_info` beside it. */
export class Page<Result, Info> {
  readonly result: Result;
  readonly info: Info;

  constructor(result: Result, info: Info) {
    this.result = result;
    this.info = info;
  }
}

export const pageQuery = z.object({
  page: z.coerce.number().int().min(1).default(1),
  per_page: z.coerce.number().int().min(1).max(1000).default(50),
});

export const pageInfo = z.object({
  page: z.int(),
  per_page: z.int(),
  count: z.int(),
  total_count: z.int(),
  total_pages: z.int(),
});

/** Cloudflare's SDKs ask for further pages until one is empty, so every list must page. */
export function paginate<T>(items: T[], { page, per_page }: z.output<typeof pageQuery>) {
  const result = items.slice((page - 1) * per_page, page * per_page);
  return new Page(result, {
    page,
    per_page,
    count: result.length,
    total_count: items.length,
    total_pages: Math.ceil(items.length / per_page),
  });
}

export function success(outcome: unknown): Response {
  if (outcome instanceof Tagged) {
    const response = success(outcome.result);
    response.headers.set("etag", `"${outcome.tag}"`);
    return response;
  }
  const fields =
    outcome instanceof Page
      ? { result: outcome.result, result_info: outcome.info }
      : { result: outcome ?? null };
  return Response.json({ success: true, errors: [], messages: [], ...fields });
}

export function failure({ problems, result, status, headers }: ApiError): Response {
  return Response.json(
    { success: false, errors: problems, messages: [], result },
    { status, headers },
  );
}
