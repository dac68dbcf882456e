import {
  datasets,
  floorTo,
  formatTime,
  type GroupQuery,
  MAX_ROWS,
  type Metric,
  type Ordering,
  QueryError,
  type Row,
  type Value,
} from "../index.ts";
import type { Budget } from "./budget.ts";
import { confidenceOf, isNeededForConfidence } from "./confidence.ts";
import { type FilterInput, selectionOf } from "./filter.ts";
import type { Breakdown, Dimension, Node } from "./node.ts";
import { type Selected, widthOf } from "./selection.ts";

export interface NodeArguments {
  filter?: FilterInput | null;
  limit: number;
  orderBy?: string[] | null;
}

function present(dimension: Dimension, row: Row): Value {
  if (dimension.kind === "constant") return dimension.value;
  if (dimension.kind === "field") {
    // Cloudflare's fields are never null: a measure with no value is 0.
    const value = row[dimension.field] ?? 0;
    return dimension.type === "string" ? String(value) : value;
  }
  const time = formatTime(floorTo(Number(row.time), dimension.step));
  return dimension.type === "Date" ? time.slice(0, "YYYY-MM-DD".length) : time;
}

function presentAll(dimensions: [string, Dimension][], row: Row): Row {
  return Object.fromEntries(dimensions.map(([name, dimension]) => [name, present(dimension, row)]));
}

/** `selected` is what may be sorted by besides aggregates: all of an event, or a group's key. */
function orderOf(node: Node, orderBy: string[], selected: (name: string) => boolean): Ordering[] {
  return orderBy.flatMap((entry) => {
    const name = entry.slice(0, entry.lastIndexOf("_"));
    const descending = entry.endsWith("_DESC");
    const dimension = node.dimensions[name];
    if (!dimension)
      return "metric" in (node.aggregates?.[name] ?? {}) ? [{ key: name, descending }] : [];
    if (dimension.kind === "constant") return [];
    if (!selected(name)) throw new QueryError(`To sort by ${name}, select it in dimensions`);
    if (dimension.kind === "time") return [{ key: "time", descending, step: dimension.step }];
    return [{ key: dimension.field, descending }];
  });
}

export async function resolveEvents(
  node: Node,
  args: NodeArguments,
  selected: Selected,
  budget: Budget,
): Promise<Row[]> {
  const orderBy = orderOf(node, args.orderBy ?? [], () => true);
  const query = { ...selectionOf(node, args.filter ?? {}), orderBy, limit: args.limit };
  const dimensions = Object.entries(node.dimensions).filter(([name]) => selected.has(name));
  const rows = await budget.spend(widthOf(selected), (reader) => reader.events(query));
  return rows.map((row) => presentAll(dimensions, row));
}

/** Every row of a query in the default order, read a page at a time. */
async function allRows(query: GroupQuery, width: number, budget: Budget): Promise<Row[]> {
  const page = await budget.spend(width, (reader) => reader.groups(query));
  if (page.length < query.limit) return page;
  const lastTime = page.at(-1)?.time;
  if (lastTime === page[0]?.time)
    throw new QueryError(`A map has ${query.limit} or more elements. Shorten the period`);
  return [
    ...page.filter((row) => row.time !== lastTime),
    ...(await allRows({ ...query, since: Number(lastTime) }, width, budget)),
  ];
}

/** A breakdown's elements by the time of their group. Only nodes grouped by time alone have any. */
async function breakDown(
  { key, dimension, sums }: Breakdown,
  query: GroupQuery,
  groups: Row[],
  width: number,
  budget: Budget,
): Promise<Map<Value | undefined, Row[]>> {
  const times = groups.map((group) => Number(group.time));
  const period = query.interval && {
    since: Math.max(query.since, Math.min(...times)),
    until: Math.min(query.until, Math.max(...times) + query.interval),
  };
  const by = dimension.kind === "field" ? [dimension.field] : [];
  const rows = await allRows(
    { ...query, ...(period || {}), by, metrics: sums, orderBy: [], limit: MAX_ROWS },
    width,
    budget,
  );
  const elements = rows
    .filter((row) => Object.keys(sums).some((name) => row[name] !== 0))
    .map((row): Row => ({ ...row, [key]: present(dimension, row) }));
  return Map.groupBy(elements, (element) => element.time);
}

function groupQueryOf(
  node: Node,
  args: NodeArguments,
  dimensions: [string, Dimension][],
  selected: Selected,
): GroupQuery {
  const orderBy = orderOf(node, args.orderBy ?? [], (name) => selected.has(`dimensions_${name}`));
  const metrics: Record<string, Metric> = {};
  for (const [path, aggregate] of Object.entries(node.aggregates ?? {})) {
    const isNeeded =
      selected.has(path) ||
      isNeededForConfidence(path, selected) ||
      orderBy.some(({ key }) => key === path);
    if (isNeeded && "metric" in aggregate) metrics[path] = aggregate.metric;
  }
  for (const [name, dimension] of dimensions) {
    if (
      dimension.kind === "field" &&
      datasets[node.dataset].fields[dimension.field]?.kind === "measure"
    )
      throw new QueryError(`Cannot group by ${name}. Filter by it, or select its avg or quantiles`);
  }
  // Each step divides the longer ones, so the shortest decides the groups.
  const steps = dimensions.flatMap(([, dimension]) =>
    dimension.kind === "time" ? [dimension.step] : [],
  );
  return {
    ...selectionOf(node, args.filter ?? {}),
    by: dimensions.flatMap(([, dimension]) =>
      dimension.kind === "field" ? [dimension.field] : [],
    ),
    interval: steps.length > 0 ? Math.min(...steps) : undefined,
    metrics,
    orderBy,
    limit: args.limit,
  };
}

export async function resolveGroups(
  node: Node,
  args: NodeArguments,
  selected: Selected,
  budget: Budget,
): Promise<object[]> {
  const dimensions = Object.entries(node.dimensions).filter(([name]) =>
    selected.has(`dimensions_${name}`),
  );
  const query = groupQueryOf(node, args, dimensions, selected);
  const rows = await budget.spend(widthOf(selected), (reader) => reader.groups(query));
  if (rows.length === 0) return [];

  const maps = new Map<string, Map<Value | undefined, Row[]>>();
  for (const [name, breakdown] of Object.entries(node.breakdowns ?? {})) {
    if (selected.has(`sum_${name}`))
      maps.set(
        name,
        await breakDown(breakdown, query, rows, widthOf(selected, `sum_${name}`), budget),
      );
  }
  return rows.map((row) => {
    const sections: Record<string, Record<string, unknown>> = {
      dimensions: presentAll(dimensions, row),
    };
    for (const [path, aggregate] of Object.entries(node.aggregates ?? {})) {
      const [section = "", name] = path.split("_");
      if (!name) continue;
      sections[section] ??= {};
      // Cloudflare's aggregates are never null: one over no values is 0.
      sections[section][name] = "metric" in aggregate ? (row[path] ?? 0) : aggregate.constant;
    }
    const lists = [...maps].map(([name, byTime]) => [name, byTime.get(row.time) ?? []]);
    return {
      count: row.count,
      confidence: confidenceOf(node, row),
      ...sections,
      sum: { ...sections.sum, ...Object.fromEntries(lists) },
    };
  });
}
