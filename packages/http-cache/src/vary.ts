import { splitList, splitNames, splitWeighted } from "./fields/list.ts";
import type { Fields, StoredResponse } from "./policy.ts";

/** The request fields that select this response, sorted. */
export function varyOf(headers: Headers): string[] {
  const names = new Set(splitNames(headers.get("vary")));
  // Origins often compress without saying that they vary on it.
  if (headers.has("content-encoding")) names.add("accept-encoding");
  // What is not a field name cannot be compared, so it is as good as `*`.
  return [...names].map((name) => (/^[!#$%&'+.^`|~\w-]+$/.test(name) ? name : "*")).sort();
}

/** The request's values for those fields, normalised as RFC 9111, 4.1 allows. */
export function variantOf(vary: readonly string[], headers: Fields): string {
  if (vary.length === 0) return "";
  return JSON.stringify(vary.map((name) => normalise(name, headers.get(name))));
}

function normalise(name: string, value: string | null): string | null {
  if (value === null || name === "cookie" || name === "authorization") return value;
  if (name !== "accept-language") return splitList(value).join(",");
  return splitWeighted(value)
    .map(({ name, weight }) => `${name};${weight}`)
    .sort()
    .join(",");
}

/** Whether the origin would have chosen this stored response for a request with these headers. */
export function matchesVariant(stored: StoredResponse, headers: Fields): boolean {
  if (stored.variant === variantOf(stored.vary, headers)) return true;
  if (!stored.vary.includes("accept-language")) return false;

  // A response in the client's first choice of language suits it, whatever else it would accept.
  const [first, second] = splitWeighted(headers.get("accept-language"));
  if (!first || first.weight <= (second?.weight ?? 0)) return false;
  if (stored.headers["content-language"]?.toLowerCase() !== first.name) return false;
  const values: unknown[] = JSON.parse(stored.variant);
  return stored.vary.every(
    (name, index) =>
      name === "accept-language" || values[index] === normalise(name, headers.get(name)),
  );
}
