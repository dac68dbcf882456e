import { z } from "zod";
import { Refusal } from "../refusal.ts";
import { normalizeEscapes } from "../request/parts.ts";

export const MAX_REDIRECT_URL_LENGTH = 32_768;
/** In a source with `subpath_matching`. It bounds the paths that one request tries. */
export const MAX_SUBPATH_SLASHES = 16;

const url = z.string().trim().min(1, "Required").max(MAX_REDIRECT_URL_LENGTH);

export const listedRedirectSchema = z.strictObject({
  source_url: url.describe("Such as example.com/old. With no scheme it matches http and https"),
  target_url: url.describe("A URL, or a path on the same host"),
  status_code: z.literal([301, 302, 307, 308], "Use 301, 302, 307 or 308").optional(),
  preserve_query_string: z.boolean().optional(),
  include_subdomains: z.boolean().optional(),
  subpath_matching: z.boolean().optional().describe("Also matches every path below the source's"),
  preserve_path_suffix: z
    .boolean()
    .optional()
    .describe("With subpath_matching, adds the rest of the path to the target. Default: true"),
});

export type ListedRedirect = z.infer<typeof listedRedirectSchema>;

/** The options, as bits. They are stored, and stand in the order of the CSV format's columns. */
export const FLAGS = {
  preserve_query_string: 1,
  include_subdomains: 2,
  subpath_matching: 4,
  preserve_path_suffix: 8,
} as const;

export const OPTIONS = Object.keys(FLAGS) as (keyof typeof FLAGS)[];

/** The URL parser would drop some of these silently. U+FFFD is what a wrong encoding leaves. */
const UNSAFE = /[\p{Cc}\p{Cs}\u2028\u2029\ufffd]/u;
const SCHEME = /^[a-z][a-z\d+-]*:(?!\d+(?:\/|$))/i;
const REFUSED_SCHEMES = ["javascript:", "vbscript:", "data:", "blob:", "file:"];
const BASE = "https://host.invalid";

/** The stored form of a redirect, which keeps its URLs as they were written. */
export function redirectValue(given: ListedRedirect): string {
  const { source_url, target_url, status_code = 301, subpath_matching } = given;
  const redirect = {
    ...given,
    preserve_path_suffix: given.preserve_path_suffix ?? subpath_matching,
  };
  const flags = OPTIONS.reduce((all, option) => (redirect[option] ? all | FLAGS[option] : all), 0);
  return [source_url, target_url, status_code, flags].join("\t");
}

export function fieldsOf(value: string) {
  const [source = "", target = "", status, flags] = value.split("\t");
  return { source, target, status: Number(status), flags: Number(flags) };
}

export function describeRedirect(value: string): ListedRedirect {
  const { source, target, status, flags } = fieldsOf(value);
  return {
    source_url: source,
    target_url: target,
    status_code: status as ListedRedirect["status_code"],
    ...Object.fromEntries(OPTIONS.map((option) => [option, (flags & FLAGS[option]) > 0])),
  };
}

/** Gives the source's key. @throws {Refusal} */
export function checkRedirect({
  source_url,
  target_url,
  subpath_matching,
}: ListedRedirect): string {
  const key = sourceKey(source_url);
  if (subpath_matching && key.split("/").length - 3 > MAX_SUBPATH_SLASHES) {
    const fault = `has over ${MAX_SUBPATH_SLASHES} slashes, the limit with subpath_matching`;
    refuse("source_url", source_url, fault);
  }
  locationOf(target_url);
  return key;
}

/** One spelling for each source: `https://example.com/a`, or `//example.com/a` for any scheme. */
export function sourceKey(source: string): string {
  const fault = (problem: string) => refuse("source_url", source, problem);
  const hasScheme = SCHEME.test(source);
  if (/^[/\\]/.test(source)) fault("needs a host, as in example.com/old");
  const url = parse("source_url", source, hasScheme ? source : `https://${source}`);
  if (!/^https?:$/.test(url.protocol)) fault("is neither http nor https");
  if (/[?#]/.test(source)) fault("has a query or a fragment, which a list cannot match");
  if (url.username || url.password || url.port) fault("has a user or a port; leave it out");
  if (url.hostname.includes("*") || url.pathname.endsWith("/*")) {
    fault("has a wildcard; use include_subdomains or subpath_matching");
  }
  const host = url.hostname.replace(/\.$/, "");
  return `${hasScheme ? url.protocol : ""}//${host}${normalizeEscapes(url.pathname)}`;
}

/** A target as it goes into `Location`: printable ASCII, with its host beyond doubt. */
export function locationOf(target: string): string {
  const fault = (problem: string) => refuse("target_url", target, problem);
  const isPath = target.startsWith("/");
  if (!isPath && !SCHEME.test(target))
    fault("must start with a scheme such as https://, or with /");
  const { href, protocol } = parse("target_url", target, isPath ? BASE + target : target);
  if (REFUSED_SCHEMES.includes(protocol)) fault("has a scheme that no redirect may lead to");
  const location = isPath ? href.slice(BASE.length) : href;
  if (location.startsWith("//")) fault("would be read as a host; start it with https://");
  return location;
}

function parse(field: string, written: string, absolute: string): URL {
  if (UNSAFE.test(written)) refuse(field, written, "has a control character, or is not UTF-8");
  return URL.parse(absolute) ?? refuse(field, written, "is not a URL");
}

function refuse(field: string, value: string, problem: string): never {
  const message = `${JSON.stringify(value.slice(0, 200))} ${problem}`;
  throw new Refusal("invalid", message, ["redirect", field]);
}
