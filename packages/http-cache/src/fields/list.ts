// A run of anything but commas, in which a quoted string may hold commas. An unclosed quote runs
// to the end, so that no input makes the match backtrack.
const MEMBER = /(?:[^,"]|"(?:[^"\\]|\\.)*"?)+/g;

/** Splits a comma-separated field (RFC 9110, 5.6.1), dropping empty members. */
export function splitList(value: string | null): string[] {
  return (value?.match(MEMBER) ?? []).map((member) => member.trim()).filter(Boolean);
}

/** The members of a field that lists case-insensitive names, such as Vary or Connection. */
export function splitNames(value: string | null): string[] {
  return splitList(value?.toLowerCase() ?? null);
}

export interface Weighted {
  name: string;
  weight: number;
}

/** The members of an Accept-style field, lower-cased, the most wanted first. */
export function splitWeighted(value: string | null): Weighted[] {
  return splitNames(value)
    .map((member) => {
      const weight = /;\s*q=([\d.]+)/.exec(member)?.[1];
      const [name = ""] = member.split(";", 1);
      return { name: name.trim(), weight: weight === undefined ? 1 : Number(weight) || 0 };
    })
    .sort((a, b) => b.weight - a.weight);
}

/** A Content-Type without its parameters, lower-cased; empty if there is none. */
export function mediaTypeOf(headers: Headers): string {
  const [type = ""] = (headers.get("content-type") ?? "").split(";", 1);
  return type.trim().toLowerCase();
}

/** A request's cookies, each as `name=value`. */
export function cookiesOf(headers: Pick<Headers, "get">): string[] {
  return (headers.get("cookie") ?? "").split(";").map((pair) => pair.trim());
}

/** A response's purge tags. Cloudflare removes `Cache-Tag` before a Worker sees it, but not the other. */
export function tagsOf(headers: Headers): string[] {
  const keys =
    headers
      .get("surrogate-key")
      ?.toLowerCase()
      .split(/[\s,]+/) ?? [];
  return [...splitNames(headers.get("cache-tag")), ...keys.filter(Boolean)];
}
