import { urlsOf } from "../lists/redirects.ts";
import { bulkRedirects } from "../phases/bulk-redirects.ts";
import type { Site } from "../phases/define.ts";
import { redirects } from "../phases/redirects.ts";
import { Facts } from "../request/facts.ts";
import type { CompiledRule, Plan } from "../rulesets/plan.ts";
import { tokenize } from "../syntax/lexer.ts";
import { patternOf } from "../syntax/literals.ts";
import { arrive, decide } from "./decide.ts";

/** Browsers give up after this many redirects. */
const MAX_HOPS = 20;
/** Hosts and paths that are tried for one rule, and requests in all. They bound a save's time. */
const MAX_HOSTS = 3;
const MAX_PATHS = 6;
const MAX_REQUESTS = 8000;
/** Items of all lists that are tried as starts. Each is up to two URLs, and their targets. */
const MAX_ITEMS = 2000;

const ANY_HOST = "example.invalid";
/** A literal that starts like a URL, a host or a path: its host, and its path. */
const URL_LIKE = /^(?:[a-z]*:\/\/)?((?:[\w-]*\.)+[\w-]*(?::\d+)?)?(\/.*)?$/is;

interface Hop {
  readonly url: string;
  readonly rule: CompiledRule["rule"];
}

/**
 * Describes a redirect loop that a change would make. One that `before` has too is let be, so that it
 * stands in the way of no other edit, nor of its own repair.
 */
export function newLoop(before: () => Plan, after: Plan, site: Site): string | undefined {
  const loops = findLoops(after, site);
  const known = loops.size > 0 ? findLoops(before(), site) : loops;
  return loops.entries().find(([key]) => !known.has(key))?.[1];
}

/** Describes a loop that these redirects of a list lead into, through any rule or other list. */
export function loopFromItems(plan: Plan, site: Site, keys: IteratorObject<string>) {
  return findLoops(plan, site, keys).values().next().value;
}

/**
 * Follows redirects from URLs that the rules and their lists spell out, or from `items` alone, as an
 * anonymous visitor would. So each loop that it finds is real, though it misses one that needs a cookie.
 */
function findLoops(plan: Plan, site: Site, items?: IteratorObject<string>): Map<string, string> {
  const places = [
    ...plan.rulesOf(redirects).map((each) => placesIn(each.rule.expression, each)),
    ...plan.pageRules.flatMap(({ expression, rulesOf }) =>
      rulesOf(redirects).map((each) => placesIn(expression, each)),
    ),
  ];
  const lists = plan.rulesOf(bulkRedirects).flatMap(({ sources }) => sources?.() ?? []);
  const listed = (items ? [items] : lists)
    .flatMap((keys, _, { length }) => [...keys.take(Math.ceil(MAX_ITEMS / length))])
    .flatMap(urlsOf)
    .flatMap((url) => URL.parse(url) ?? []);
  const named = new Set([
    ANY_HOST,
    ...places.flatMap(({ matchedHosts }) => matchedHosts),
    ...listed.map(({ hostname }) => hostname),
  ]);
  const isOurs = (host: string) =>
    site.hosts.length === 0
      ? host.split(".").some((_, index, labels) => named.has(labels.slice(index).join(".")))
      : site.hosts.some((own) =>
          own.startsWith("*.") ? host.endsWith(own.slice(1)) : host === own,
        );
  const usualHost = site.hosts[0]?.replace("*", "x") ?? ANY_HOST;

  const ruled = (items ? [] : places).flatMap(({ hosts, paths }) =>
    [...hosts.filter(isOurs).slice(0, MAX_HOSTS), usualHost].flatMap((host) =>
      [...paths.slice(0, MAX_PATHS), "/"].flatMap((path) =>
        ["http", "https"].flatMap((scheme) => URL.parse(`${scheme}://${host}${path}`) ?? []),
      ),
    ),
  );
  const loops = new Map<string, string>();
  const visited = new Set<string>();
  for (const start of [...ruled, ...listed]) {
    if (visited.size > MAX_REQUESTS) break;
    const hops = follow(plan, start, isOurs, visited);
    if (!hops) continue;
    // One rule turns on a whole list, whose items make loops of their own.
    const steps = hops.map(({ url, rule }) => (isBulk(rule) ? url : rule.id));
    const key = [...new Set(steps)].sort().join();
    if (!loops.has(key)) loops.set(key, describe(hops));
  }
  return loops;
}

function isBulk({ action_parameters = {} }: Hop["rule"]): boolean {
  return "from_list" in action_parameters;
}

function describe(hops: readonly Hop[]): string {
  const names = new Set(
    hops.map(({ rule }) => JSON.stringify(rule.description || rule.expression)),
  );
  const way = hops.slice(0, 4).map(({ url }) => url);
  return `${[...names].join(" and ")} would redirect in a loop: ${way.join(" → ")} → …`;
}

/** The hops of the loop that `start` leads into, with the first once more at the end. */
function follow(plan: Plan, start: URL, isOurs: (host: string) => boolean, visited: Set<string>) {
  const hops: Hop[] = [];
  for (let url = start; hops.length <= MAX_HOPS; ) {
    url.hash = "";
    const cycle = hops.findIndex((hop) => hop.url === url.href);
    if (cycle >= 0) return [...hops.slice(cycle), ...hops.slice(cycle, cycle + 1)];
    if (visited.has(url.href) || !isOurs(url.hostname)) return undefined;
    visited.add(url.href);

    const request = {
      method: "GET",
      url,
      headers: new Headers(),
      ip: "192.0.2.1",
      time: Date.now(),
    };
    const arrival = arrive(plan, new Facts(request));
    const { answer, matched } = arrival.answer ? arrival : decide(plan, arrival.facts);
    const location = answer?.location;
    const last = matched.at(-1);
    if (!location || !last) return undefined;
    hops.push({ url: url.href, rule: last.rule });
    url = new URL(location, url);
  }
  return hops;
}

/** The hosts and paths in a rule's literals. Those that it matches on are taken to be the site's. */
function placesIn(condition: string, { rule }: CompiledRule<typeof redirects>) {
  const { value, expression = "" } = rule.action_parameters.from_value.target_url;
  const filter = partsOf(literalsOf(condition));
  const target = partsOf(value === undefined ? literalsOf(expression) : [value]);
  return {
    matchedHosts: /http\.host|full_uri/.test(condition) ? filter.hosts : [],
    hosts: [...filter.hosts, ...target.hosts],
    paths: [...target.paths, ...filter.paths],
  };
}

function literalsOf(source: string): string[] {
  return tokenize(source)
    .filter(({ kind }) => kind === "string")
    .map(patternOf);
}

/** Each wildcard is tried as nothing, and as a letter. */
function partsOf(literals: readonly string[]) {
  const matches = literals
    .map((text) => text.replace(/^\^|\$$|\\/g, "").replace(/^[a-z*]+:\/\//i, ""))
    .flatMap((text) => ["", "x"].map((filler) => text.replace(/\(?\.?\*\)?|\$\{\d+\}/g, filler)))
    .map((text) => URL_LIKE.exec(text) ?? []);
  const hosts = matches.flatMap(([, host]) => host?.replace(/:\d+$/, "").toLowerCase() ?? []);
  return {
    hosts: [...new Set(hosts)],
    paths: [...new Set(matches.flatMap(([, , path]) => path ?? []))],
  };
}
