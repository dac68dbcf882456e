import { cookiesOf, splitWeighted } from "./fields/list.ts";
import type { Configuration, Fields } from "./policy.ts";
import { staticTypeOf } from "./static-types.ts";

/** What a cache rule can key on that the request itself does not say. */
export interface Client {
  deviceType: () => string;
  country: string | undefined;
}

/** A URL, or the parts of one as the client spelt them. */
export type Target = Pick<URL, "origin" | "pathname" | "search">;

/** The query string as the key has it: "" or "?…". Values are compared as they were written. */
export function keyedQuery({ settings, overrides }: Configuration, url: Target): string {
  if (url.search === "") return "";
  const { include, exclude } = overrides.cache_key?.custom_key?.query_string ?? {};
  if (exclude?.all) return "";
  const hasRule = Boolean(include ?? exclude);
  if (!hasRule && settings.cacheLevel === "simplified" && staticTypeOf(url.pathname)) return "";

  const ignored = hasRule ? (exclude?.list ?? []) : settings.ignoredParameters;
  const kept = url.search
    .slice(1)
    .split("&")
    .filter((pair) => {
      // Some servers also split on `;`, so this pair may hide a parameter that matters.
      if (pair.includes(";")) return true;
      return include?.list ? isListed(include.list, pair) : !isListed(ignored, pair);
    });
  if (overrides.cache_key?.ignore_query_strings_order ?? settings.sortQuery) {
    // By name only: the order of one name's values carries meaning.
    kept.sort((a, b) => Number(nameOf(a) > nameOf(b)) - Number(nameOf(a) < nameOf(b)));
  }
  return kept.length === 0 ? "" : `?${kept.join("&")}`;
}

function nameOf(pair: string): string {
  const [name = ""] = new URLSearchParams(`&${pair}`).keys();
  return name;
}

function isListed(patterns: readonly string[], pair: string): boolean {
  if (patterns.length === 0) return false;
  const name = nameOf(pair);
  return patterns.some((pattern) =>
    pattern.endsWith("*") ? name.startsWith(pattern.slice(0, -1)) : name === pattern,
  );
}

/** The URL that responses are stored under. */
export function keyedUrl(configuration: Configuration, url: Target): string {
  return url.origin + url.pathname + keyedQuery(configuration, url);
}

/** What selects a variant beyond Vary, as a cache rule defines it; usually "". */
export function customKey(
  { overrides }: Configuration,
  url: Target,
  headers: Fields,
  client: Client,
): string {
  const kind = overrides.confirm_public ? visitorKind(url, headers, client) : "";
  return namedParts(overrides, headers, client) + kind;
}

function namedParts(
  overrides: Configuration["overrides"],
  headers: Fields,
  client: Client,
): string {
  const { header, cookie, user } = overrides.cache_key?.custom_key ?? {};
  const byDevice = overrides.cache_key?.cache_by_device_type || user?.device_type;
  if (!header && !cookie && !user && !byDevice) return "";

  const cookies = cookiesOf(headers);
  const cookiesNamed = (name: string) => cookies.filter((pair) => pair.startsWith(`${name}=`));
  return JSON.stringify([
    header?.include?.map((name) => [name, headers.get(name)]),
    header?.check_presence?.filter((name) => headers.has(name)),
    cookie?.include?.flatMap(cookiesNamed),
    cookie?.check_presence?.filter((name) => cookiesNamed(name).length > 0),
    byDevice && client.deviceType(),
    user?.geo && client.country,
    user?.lang && splitWeighted(headers.get("accept-language"))[0]?.name,
  ]);
}

/**
 * What an origin may adapt a page to without saying so in Vary. Under `confirm_public` each kind
 * of visitor confirms a copy of its own. It is "" for a static file.
 */
export function visitorKind(url: Target, headers: Fields, client: Client): string {
  if (staticTypeOf(url.pathname)) return "";
  const accept = headers.get("accept");
  return JSON.stringify([
    client.deviceType(),
    client.country,
    splitWeighted(headers.get("accept-language"))[0]?.name.split("-", 1)[0],
    accept?.startsWith("text/html") || accept,
  ]);
}
