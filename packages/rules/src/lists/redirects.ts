import { normalizeEscapes } from "../request/parts.ts";
import { FLAGS, fieldsOf, locationOf, MAX_SUBPATH_SLASHES } from "./redirect-item.ts";
import type { Entry } from "./table.ts";

export interface ListRedirect {
  readonly location: string;
  readonly status: number;
}

export type FindRedirect = (url: string) => ListRedirect | undefined;

/** Browsers give up after this many. */
export const MAX_REDIRECT_CHAIN = 20;
/** The longest name that DNS allows. A longer suffix cannot be listed, so it is not looked up. */
export const MAX_HOST_LENGTH = 253;

const URL_PARTS = /^(https?:)\/\/(\[[^\]/]+\]|[^/:?#]+)[^/?#]*([^?#]*)([^#]*)/;
const USER = /^(https?:\/\/)[^/]*@/;
const KEEPS_SUFFIX = FLAGS.subpath_matching | FLAGS.preserve_path_suffix;

/**
 * The table's entries for stored redirects: by source, the options as a hex digit, the status and
 * the location. Each site, a source without its path, has an empty entry too, so that a request
 * tries paths only for the sites that are listed.
 */
export function* redirectEntries(items: Iterable<Entry>): Generator<Entry> {
  let lastSite = "";
  for (const [key, value] of items) {
    const site = siteOf(key);
    if (site !== lastSite) yield [site, ""];
    lastSite = site;
    const { target, status, flags } = fieldsOf(value);
    yield [key, `${flags.toString(16)}${status}${locationOf(target)}`];
  }
}

/** The longest path wins, then the longest host, then the source that names the scheme. */
export function redirectFinder(get: (key: string) => string | undefined): FindRedirect {
  return (url) => {
    const [, scheme, authority, rawPath, query = ""] = URL_PARTS.exec(url) ?? [];
    if (authority === undefined) return undefined;
    const host = authority.endsWith(".") ? authority.slice(0, -1) : authority;

    const sites: { site: string; needs: number }[] = [];
    for (let start = 0; ; ) {
      const needs = start === 0 ? 0 : FLAGS.include_subdomains;
      const anyScheme = `//${host.slice(start)}`;
      for (const site of [scheme + anyScheme, anyScheme]) {
        if (get(site) !== undefined) sites.push({ site, needs });
      }
      start = host.indexOf(".", Math.max(start, host.length - MAX_HOST_LENGTH - 1)) + 1;
      if (start === 0) break;
    }
    if (sites.length === 0) return undefined;

    const path = normalizeEscapes(rawPath || "/");
    for (const end of prefixLengths(path)) {
      for (const { site, needs } of sites) {
        const found = get(site + path.slice(0, end));
        if (found === undefined) continue;
        const flags = Number.parseInt(found.charAt(0), 16);
        const needed = end < path.length ? needs | FLAGS.subpath_matching : needs;
        if ((flags & needed) !== needed) continue;
        const suffix = flags & FLAGS.preserve_path_suffix ? path.slice(end) : "";
        const kept = flags & FLAGS.preserve_query_string ? query : "";
        return {
          status: Number(found.slice(1, 4)),
          location: extend(found.slice(4), suffix, kept),
        };
      }
    }
    return undefined;
  };
}

/** For `/a/b`, the lengths of `/a/b`, `/a/`, `/a` and `/`. */
function prefixLengths(path: string): number[] {
  const lengths = [];
  for (let slash = 0, seen = 0; slash >= 0 && seen <= MAX_SUBPATH_SLASHES; seen++) {
    if (slash > 0) lengths.push(slash);
    if (slash + 1 < path.length) lengths.push(slash + 1);
    slash = path.indexOf("/", slash + 1);
  }
  lengths.push(path.length);
  return lengths.reverse();
}

/** One slash joins the suffix on, however many it brings: `/` and `/evil.example` stay a path. */
function extend(target: string, suffix: string, query: string): string {
  if (!suffix && !query) return target;
  const [, base = "", ownQuery, fragment] = /^([^?#]*)([^#]*)(.*)$/.exec(target) ?? [];
  const path = suffix ? `${base.replace(/\/$/, "")}/${suffix.replace(/^[/\\]+/, "")}` : base;
  return `${path}${query || ownQuery}${fragment}`;
}

/** Whether a stored redirect sends every request that it matches to the same page. */
export function hasFixedTarget(value: string): boolean {
  const { target, flags } = fieldsOf(value);
  const variesByHost = target.startsWith("/") && flags & FLAGS.include_subdomains;
  return !variesByHost && (flags & KEEPS_SUFFIX) !== KEEPS_SUFFIX;
}

/** The URLs that a redirect's key spells out. */
export function urlsOf(key: string): string[] {
  return key.startsWith("//") ? [`https:${key}`, `http:${key}`] : [key];
}

/** Follows a stored redirect as a browser would. Gives the URLs visited if it never arrives. */
export function loopFrom([key, value]: Entry, find: FindRedirect): string[] | undefined {
  const { flags } = fieldsOf(value);
  const starts = urlsOf(key);
  // Another item may catch the source itself, and leave the paths or hosts below it to this one.
  if (flags & FLAGS.subpath_matching) {
    starts.push(...starts.map((url) => url.replace(/\/?$/, "/any-page")));
  }
  if (flags & FLAGS.include_subdomains) {
    starts.push(...starts.map((url) => url.replace("//", "//any-host.")));
  }
  for (let url of starts) {
    const visited = [url];
    for (let next = find(url); next; next = find(url)) {
      const { location } = next;
      url = location.startsWith("/") ? siteOf(url) + location : location.replace(USER, "$1");
      if (visited.includes(url) || visited.length > MAX_REDIRECT_CHAIN) return [...visited, url];
      visited.push(url);
    }
  }
  return undefined;
}

function siteOf(url: string): string {
  return url.slice(0, url.indexOf("/", url.indexOf("//") + 2));
}
