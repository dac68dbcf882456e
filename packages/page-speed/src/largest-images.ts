import type { GroupQuery, Row } from "@selvedge/analytics";

const LEARN_FROM_MS = 3 * 86_400_000;
const MAX_ROWS = 5000;

export function largestImagesQuery(now: number): GroupQuery {
  return {
    dataset: "vitals",
    since: now - LEARN_FROM_MS,
    until: now + 1,
    filter: { field: "lcp", op: "gte", value: 0 },
    by: ["host", "path", "device", "lcpUrl"],
    metrics: { views: { fn: "count" } },
    orderBy: [{ key: "views", descending: true }],
    limit: MAX_ROWS,
  };
}

/** Each page's most reported largest element, from the rows of `largestImagesQuery`. */
export class LargestImages {
  readonly #urls = new Map<string, string>();

  constructor(rows: Row[]) {
    // The commonest comes first, and so is set last.
    for (const { host, path, device, lcpUrl } of rows.toReversed()) {
      for (const kind of [device, "any"]) this.#urls.set(`${kind} ${host}${path}`, `${lcpUrl}`);
    }
  }

  /** Undefined if it is text, or is unknown. A device with no reports goes by the others'. */
  of({ hostname, pathname }: URL, device: string): string | undefined {
    const page = hostname + pathname;
    return (this.#urls.get(`${device} ${page}`) ?? this.#urls.get(`any ${page}`)) || undefined;
  }
}
