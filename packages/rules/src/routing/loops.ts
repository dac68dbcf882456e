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

const ANY_HOST = "example.invalid";
/** A literal that starts like a URL, a host or a path: its host, and its path. */
const URL_LIKE = /^(?:[a-z]*:\/\/)?((?:[\w-]*\.)+[\w-]*(?::\d+)?)?(\/.*)?$/is;

interface Loop {
  readonly urls: readonly string[];
  readonly rules: ReadonlySet<string>;
}

/**
 * Describes a redirect loop that a change would make. One that `before` has too is let be, so that it
 * stands in the way of no other edit, nor of its own repair.
 */
export function newLoop(before: () => Plan, after: Plan, site: Site): string | undefined {
  const loops = findLoops(after, site);
  const known = loops.size > 0 ? findLoops(before(), site) : loops;
  for (const [key, { urls, rules }] of loops) {
    if (known.has(key)) continue;
    const names = [...rules].map((name) => JSON.stringify(name)).join(" and ");
    const way = urls.slice(0, 4).join(" → ");
    return `${names} would redirect in a loop: ${way} → …`;
  }
  return undefined;
}

/**
 * Follows redirects from URLs that the rules themselves spell out, as an anonymous visitor would.
 * So each loop that it finds is real, though it misses one that needs, say, a cookie.
 */
function findLoops(plan: Plan, site: Site): Map<string, Loop> {
  const places = [
    ...plan.rulesOf(redirects).map((each) => placesIn(each.rule.expression, each)),
    ...plan.pageRules.flatMap(({ expression, rulesOf }) =>
      rulesOf(redirects).map((each) => placesIn(expression, each)),
    ),
  ];
  const named = [...new Set([ANY_HOST, ...places.flatMap(({ matchedHosts }) => matchedHosts)])];
  const isOurs = (host: string) =>
    site.hosts.length === 0
      ? named.some((name) => `.${host}`.endsWith(`.${name}`))
      : site.hosts.some((own) =>
          own.startsWith("*.") ? host.endsWith(own.slice(1)) : host === own,
        );
  const usualHost = site.hosts[0]?.replace("*", "x") ?? ANY_HOST;

  const starts = places.flatMap(({ hosts, paths }) =>
    [...hosts.filter(isOurs).slice(0, MAX_HOSTS), usualHost].flatMap((host) =>
      [...paths.slice(0, MAX_PATHS), "/"].flatMap((path) =>
        ["http", "https"].flatMap((scheme) => URL.parse(`${scheme}://${host}${path}`) ?? []),
      ),
    ),
  );
  const loops = new Map<string, Loop>();
  const visited = new Set<string>();
  for (const start of starts) {
    if (visited.size > MAX_REQUESTS) break;
    const hops = follow(plan, start, isOurs, visited);
    if (!hops) continue;
    const key = [...new Set(hops.map(({ rule }) => rule.id))].sort().join();
    const names = new Set(hops.map(({ rule }) => rule.description || rule.expression));
    if (!loops.has(key)) loops.set(key, { urls: hops.map(({ url }) => url), rules: names });
  }
  return loops;
}

/** The hops of the loop that `start` leads into, with the first once more at the end. */
function follow(plan: Plan, start: URL, isOurs: (host: string) => boolean, visited: Set<string>) {
  const hops: { url: string; rule: CompiledRule["rule"] }[] = [];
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
