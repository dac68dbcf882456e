/** Queues a request that the browser sends once the page is gone, even if no script runs then. */
declare function fetchLater(
  url: string,
  init: RequestInit & { activateAfter?: number },
): { activated: boolean };

/** The metrics that can still get worse when the visitor comes back to the tab. */
const CUMULATIVE = ["cls", "inp"];
/** A page that stays hidden for this long counts as left. */
const AWAY_MS = 300_000;

// Absolute, because a <base> element would send a relative URL elsewhere.
const REPORT_URL = `${location.origin}/_edge/vitals`;

/** A metric's value, with the fields that say what caused it. */
export type Fields = Record<string, string | number | undefined>;

/** One page view, in which each metric is stored once. */
export function openView(cacheStatus: string | undefined, experiment: string | undefined) {
  const path = location.pathname;
  const values: Record<string, Fields> = {};
  const sent: string[] = [];
  let held: { names: string[]; request: { activated: boolean }; cancel(): void } | undefined;

  const unsent = () => Object.keys(values).filter((name) => !sent.includes(name));

  function bodyOf(names: string[]): string {
    const report = { version: 1, path, cacheStatus, experiment };
    return JSON.stringify(Object.assign(report, ...names.map((name) => values[name])));
  }

  /** Undefined where the browser has no `fetchLater`, or the page has used up its quota. */
  function hold(names: string[]): typeof held {
    const controller = new AbortController();
    try {
      const request = fetchLater(REPORT_URL, {
        method: "POST",
        body: bodyOf(names),
        signal: controller.signal,
        activateAfter: document.visibilityState === "hidden" ? AWAY_MS : undefined,
      });
      return { names, request, cancel: () => controller.abort() };
    } catch {
      return undefined;
    }
  }

  return {
    collect(name: string, value: number, attribution: Fields): void {
      values[name] = { ...attribution, [name]: value };
    },

    /** Sends the metrics that are final, and replaces the held report of the others. */
    report(): void {
      if (held?.request.activated) sent.push(...held.names);
      else held?.cancel();
      const open = unsent().filter((name) => CUMULATIVE.includes(name));
      held = open.length > 0 ? hold(open) : undefined;

      const due = unsent().filter((name) => !held?.names.includes(name));
      if (due.length > 0) navigator.sendBeacon(REPORT_URL, bodyOf(due));
      sent.push(...due);
    },
  };
}
