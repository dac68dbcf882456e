import { ApiError } from "./errors.ts";

/** A result that is sent with an `ETag`. `tag` changes whenever the result does. */
export class Tagged<Result> {
  readonly result: Result;
  readonly tag: string | number;

  constructor(result: Result, tag: string | number) {
    this.result = result;
    this.tag = tag;
  }
}

/**
 * Refuses a write whose `If-Match` is out of date. `current` are the tags of what it would replace,
 * if anything. Call it inside `updateDocument`, so that no other write comes between.
 */
export function requireMatch(
  request: { headers: Headers },
  ...current: (string | number | undefined)[]
): void {
  const header = request.headers.get("if-match");
  if (header === null) return;
  // A proxy that compresses the API's answers makes their tags weak.
  const tags = header.split(",").map((each) => each.trim().replace(/^(?:W\/)?"(.*)"$/, "$1"));
  const existing = current.filter((tag) => tag !== undefined);
  if (existing.some((tag) => tags.includes("*") || tags.includes(String(tag)))) return;
  throw new ApiError(412, "This has changed since it was read. Read it again for its new ETag");
}
