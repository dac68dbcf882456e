import type { Fields, ResponseHead } from "./policy.ts";

const SAFE_METHODS = new Set(["GET", "HEAD", "OPTIONS", "TRACE", "PROPFIND", "REPORT", "SEARCH"]);
/** Methods that act on a whole folder (RFC 4918, 9.6 to 9.9). */
const TREE_METHODS = new Set(["DELETE", "MOVE", "COPY"]);
/** How a server says that it did so. Many answer 200 to any method, and do nothing. */
const TREE_STATUSES = new Set([201, 204, 207]);

/** Characters of paths that are remembered one by one for a host, about 1,000 typical ones. */
export const MAX_INVALIDATION_LOG_LENGTH = 64_000;
const MARK_OVERHEAD = 20;
const MIN_CROWD = 16;

/** A resource that a request has changed. */
export interface Change {
  url: URL;
  /** What lies below it has changed too. */
  isTree: boolean;
}

/** What this exchange has made obsolete (RFC 9111, 4.4). */
export function changesOf(
  { method, url, headers }: { method: string; url: URL; headers: Fields },
  response: ResponseHead,
): Change[] {
  if (SAFE_METHODS.has(method) || response.status >= 400) return [];
  const isTree = TREE_METHODS.has(method) && TREE_STATUSES.has(response.status);
  const onSite = (reference: string | null, isTree = false) => {
    const named = reference === null ? null : URL.parse(reference, url.href);
    // By host alone: a client behind a TLS proxy names another scheme than the gateway sees.
    if (named?.host !== url.host) return [];
    return [{ url: new URL(url.origin + named.pathname + named.search), isTree }];
  };
  return [
    ...(method === "COPY" ? [] : [{ url, isTree }]),
    ...(method === "COPY" || method === "MOVE" ? onSite(headers.get("destination"), isTree) : []),
    ...onSite(response.headers.get("location")),
    ...onSite(response.headers.get("content-location")),
  ];
}

/** A file as `=path` or a folder as `/path`, with the time at which it last changed. */
export type Mark = [name: string, changedAt: number];

/** The marks for these changes. Every query and spelling of a path gets the same one. */
export function marksOf(changes: readonly Change[], changedAt: number): Mark[] {
  return changes.map(({ url, isTree }) => [(isTree ? "" : "=") + pathOf(url), changedAt]);
}

function pathOf({ pathname }: URL): string {
  const byteOf = (_: string, hex: string) => String.fromCharCode(Number.parseInt(hex, 16));
  return pathname
    .replace(/%([\da-f]{2})/gi, byteOf)
    .replace(/\/+/g, "/")
    .replace(/\/$/, "");
}

const parentOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf("/")));

/**
 * The paths of one host that have changed, for the entries that no key leads to: resized images,
 * other queries of a path, and the contents of a folder. Logs can be merged in any order.
 */
export class InvalidationLog {
  /** The time of the latest change. */
  latest = 0;
  readonly #marks = new Map<string, number>();
  #length = 0;

  get marks(): Mark[] {
    return [...this.#marks];
  }

  merge(marks: readonly Mark[]): void {
    for (const [name, changedAt] of marks) this.#add(name, changedAt);
    while (this.#length > MAX_INVALIDATION_LOG_LENGTH) this.#widenOldest();
  }

  hasChanged(url: URL, since: number): boolean {
    const isLater = (name: string) => (this.#marks.get(name) ?? -1) >= since;
    let path = pathOf(url);
    if (isLater(`=${path}`)) return true;
    for (; path !== ""; path = parentOf(path)) if (isLater(path)) return true;
    return isLater("");
  }

  #add(name: string, changedAt: number): void {
    const known = this.#marks.get(name);
    if (known === undefined) this.#length += name.length + MARK_OVERHEAD;
    this.#marks.set(name, Math.max(known ?? 0, changedAt));
    this.latest = Math.max(this.latest, changedAt);
  }

  /**
   * The older half of the marks in the most crowded folder become one for that folder, so that no
   * change is ever undone and the rest of the site is spared.
   */
  #widenOldest(): void {
    const oldest = this.marks.sort(([, a], [, b]) => a - b);
    const folderOf = ([name]: Mark) => parentOf(name.replace(/^=/, ""));
    const [crowd = []] = [...Map.groupBy(oldest, folderOf).values()].sort(
      (a, b) => b.length - a.length,
    );
    // With no crowd, the oldest marks move up wherever they are.
    const from = crowd.length > MIN_CROWD ? crowd : oldest;
    const widened = from.slice(0, from.length / 2 + 2);
    for (const [name] of widened) {
      this.#marks.delete(name);
      this.#length -= name.length + MARK_OVERHEAD;
    }
    for (const mark of widened) this.#add(folderOf(mark), mark[1]);
  }
}
