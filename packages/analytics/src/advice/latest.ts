import type { AnalyticsReader, Row, Selection } from "../query.ts";

const STEPS = 200;

/** The end of a period, and the number of events in it and in the whole period. */
export interface Latest {
  selection: Selection;
  events: number;
  outOf: number;
}

const countOf = (rows: Row[]) => rows.reduce((sum, row) => sum + Number(row.events), 0);

/**
 * Narrows a selection to its latest events: all of them, or from half of `most` up to `most`. Only
 * events of one millisecond can make it more.
 */
export async function latestOf(
  reader: AnalyticsReader,
  selection: Selection,
  most: number,
): Promise<Latest> {
  const countsIn = (since: number, until: number, interval?: number) =>
    reader.groups({
      ...selection,
      since,
      until,
      by: [],
      interval,
      metrics: { events: { fn: "count" } },
      orderBy: interval ? [{ key: "time", descending: true }] : [],
      limit: STEPS + 1,
    });
  let { since, until } = selection;
  const outOf = countOf(await countsIn(since, until));
  if (outOf <= most) return { selection, events: outOf, outOf };

  // Takes whole steps from the end. The step that does not fit is then cut into finer ones.
  let events = 0;
  while (events < most / 2 && since < until) {
    const interval = Math.ceil((until - since) / STEPS);
    const steps = await countsIn(since, until, interval);
    let start = until;
    for (const step of steps) {
      const fits = events + Number(step.events) <= most || (interval === 1 && events < most / 2);
      start = Math.max(since, Number(step.time));
      if (!fits) {
        until = Math.min(until, Number(step.time) + interval);
        break;
      }
      events += Number(step.events);
      until = start;
    }
    since = start;
  }
  return { selection: { ...selection, since: until }, events, outOf };
}
