import { keyedQuery } from "./key.ts";
import type { Configuration } from "./policy.ts";
import { fingerprintOf, includes, type Segment } from "./purge-archive.ts";
import { anyQueryName, locationOf, type PurgeLog, urlName } from "./purges.ts";

/** What a stored response can be purged by. */
export interface Purgeable {
  generation: number;
  /** Its own URL, and those of anything it was made from. */
  urls: readonly string[];
  tags: readonly string[];
}

/** A purge log arranged so that checking a response takes a few map lookups, however long it is. */
export class PurgeIndex {
  readonly generation: number;
  readonly #everything: number;
  readonly #archive: readonly Segment[];
  readonly #generations = {
    host: new Map<string, number>(),
    tag: new Map<string, number>(),
    prefix: new Map<string, number>(),
  };
  readonly #prefixLengths = new Set<number>();
  readonly #urls = new Map<string, { search: string; generation: number }[]>();

  constructor(log: PurgeLog) {
    this.generation = log.generation;
    this.#everything = log.everything;
    this.#archive = log.archive;
    for (const { kind, value, generation } of log.purges) {
      if (kind === "url") {
        const [location = ""] = value.split("?", 1);
        const purges = this.#urls.get(location) ?? [];
        purges.push({ search: value.slice(location.length), generation });
        this.#urls.set(location, purges);
        continue;
      }
      this.#generations[kind].set(value, generation);
      if (kind === "prefix") this.#prefixLengths.add(value.length);
    }
  }

  isPurged(configuration: Configuration, { generation, urls, tags }: Purgeable): boolean {
    if (generation >= this.generation) return false;
    if (generation < this.#everything) return true;
    if (tags.some((tag) => (this.#generations.tag.get(tag) ?? 0) > generation)) return true;
    const parsed = urls.map((url) => new URL(url));
    if (parsed.some((url) => this.#isUrlPurged(configuration, url, generation))) return true;
    const later = this.#archive.filter((segment) => segment.generation > generation);
    return later.length > 0 && isArchived(later, configuration, parsed, tags);
  }

  #isUrlPurged(configuration: Configuration, url: URL, since: number): boolean {
    const { host, prefix } = this.#generations;
    if ((host.get(url.hostname) ?? 0) > since) return true;
    const location = locationOf(url);
    for (const length of this.#prefixLengths) {
      if ((prefix.get(location.slice(0, length)) ?? 0) > since) return true;
    }
    // Queries are compared as the key has them, so that any spelling of a URL purges its entry.
    const query = keyedQuery(configuration, url);
    return (this.#urls.get(location) ?? []).some(
      ({ search, generation }) =>
        generation > since &&
        keyedQuery(configuration, new URL(url.origin + url.pathname + search)) === query,
    );
  }
}

function isArchived(
  segments: readonly Segment[],
  configuration: Configuration,
  urls: readonly URL[],
  tags: readonly string[],
): boolean {
  const isIn = (among: readonly Segment[], name: string) => {
    const fingerprint = fingerprintOf(name);
    return among.some((segment) => includes(segment, fingerprint));
  };
  const isUrlIn = (url: URL) => {
    const location = locationOf(url);
    if (isIn(segments, `host ${url.hostname}`)) return true;
    if (isIn(segments, urlName(location, keyedQuery(configuration, url)))) return true;

    // A purged URL may have had a parameter that the key drops, and its value is not remembered.
    const { origin, pathname } = url;
    const isDropped = (name: string) =>
      keyedQuery(configuration, { origin, pathname, search: `?${encodeURIComponent(name)}` }) ===
      "";
    const anyQuery = fingerprintOf(anyQueryName(location));
    const mayDrop = ({ parameters }: Segment) =>
      parameters?.some(isDropped) ?? dropsParameters(configuration);
    return segments.some(
      (segment) =>
        (includes(segment, anyQuery) && mayDrop(segment)) ||
        segment.prefixLengths.some((length) =>
          isIn([segment], `prefix ${location.slice(0, length)}`),
        ),
    );
  };
  return tags.some((tag) => isIn(segments, `tag ${tag}`)) || urls.some(isUrlIn);
}

function dropsParameters({ settings, overrides }: Configuration): boolean {
  const hasRule = overrides.cache_key?.custom_key?.query_string !== undefined;
  return hasRule || settings.ignoredParameters.length > 0 || settings.cacheLevel === "simplified";
}
