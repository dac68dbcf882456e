import {
  datasets,
  type EventQuery,
  floorTo,
  fullOrderOf,
  type GroupQuery,
  type Row,
} from "../index.ts";
import { compileSelection } from "./mask.ts";
import { comparatorFor, firstOf } from "./order.ts";
import { readerOf, type Segment } from "./segment.ts";

/** The first rows, in the query's order, of several lists. */
export function mergeRows(query: EventQuery | GroupQuery, ...lists: Row[][]): Row[] {
  const compare = comparatorFor<Row>(fullOrderOf(query), (key) => (row) => row[key]);
  return firstOf(lists.flat(), query.limit, compare);
}

type Span = Pick<Segment, "minTime" | "maxTime">;

/** Spans with the most promising first, so that `canImprove` rules out the rest early. */
export function bestFirst<T extends Span>(query: EventQuery, spans: T[]): T[] {
  const sign = fullOrderOf(query)[0]?.descending ? -1 : 1;
  return spans.toSorted((a, b) => sign * (a.minTime - b.minTime));
}

/** Whether an event in a span of time could displace one of `rows`. */
export function canImprove(query: EventQuery, rows: Row[], span: Span): boolean {
  const [first] = fullOrderOf(query);
  const last = rows[query.limit - 1];
  if (!last || first?.key !== "time") return true;
  const step = first.step ?? 1;
  const start = floorTo(Number(last.time), step);
  return first.descending ? span.maxTime >= start : span.minTime < start + step;
}

function* selected(mask: Uint8Array): Generator<number> {
  for (let index = mask.indexOf(1); index >= 0; index = mask.indexOf(1, index + 1)) yield index;
}

/** The first events of one segment, in the query's order. */
export function listEvents(query: EventQuery, segment: Segment): Row[] {
  const mask = compileSelection(query)(segment);
  if (!mask.includes(1)) return [];
  const dataset = datasets[query.dataset];
  const reader = (name: string) => readerOf(dataset, segment, name);
  const fields = ["time", ...Object.keys(dataset.fields)].map(
    (name) => [name, reader(name)] as const,
  );
  return firstOf(selected(mask), query.limit, comparatorFor(fullOrderOf(query), reader)).map(
    (index) => Object.fromEntries(fields.map(([name, read]) => [name, read(index)])),
  );
}
