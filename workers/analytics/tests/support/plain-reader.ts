import {
  datasets,
  type EventQuery,
  estimateUniques,
  type Filter,
  fullOrderOf,
  type GroupQuery,
  type Metric,
  type Ordering,
  RANKS,
  type Row,
  type Selection,
  type Value,
} from "@selvedge/analytics";

// What every store must answer, written the slow and obvious way over plain rows.

function compare(a: Value | undefined, b: Value | undefined): number {
  return typeof a === "string"
    ? Buffer.compare(Buffer.from(a), Buffer.from(String(b)))
    : Number(a) - Number(b);
}

function isLike(pattern: string, text: string): boolean {
  const source = pattern.replace(
    /\\([\\%_])|./gsu,
    (token, escaped) => ({ "%": ".*", _: "." })[token] ?? RegExp.escape(escaped ?? token),
  );
  return new RegExp(`^${source}$`, "su").test(text);
}

function passes(filter: Filter | undefined, row: Row): boolean {
  if (!filter) return true;
  if (filter.op === "not") return !passes(filter.filter, row);
  if (!("field" in filter))
    return filter.filters[filter.op === "and" ? "every" : "some"]((term) => passes(term, row));
  const value = row[filter.field] ?? null;
  if (value === null) return false;
  if (filter.op === "in") return filter.values.includes(value);
  if (filter.op === "like") return isLike(filter.value, String(value));
  const order = compare(value, filter.value);
  return { lt: order < 0, lte: order <= 0, gt: order > 0, gte: order >= 0 }[filter.op];
}

function valueOfMetric(query: GroupQuery, metric: Metric, rows: Row[]): number | null {
  const chosen = rows.filter((row) => passes(metric.where, row));
  if (metric.fn === "count") return chosen.length;
  const field = datasets[query.dataset].fields[metric.field];
  const scale = field?.kind === "measure" ? field.scale : 1;
  const valuesIn = (some: Row[]) =>
    some.flatMap((row) =>
      row[metric.field] === null ? [] : [Math.round(Number(row[metric.field]) * scale)],
    );
  const values = valuesIn(chosen).sort((a, b) => a - b);
  const sum = values.reduce((total, value) => total + value, 0);
  if (metric.fn === "sum") return sum / scale;
  if (metric.fn === "uniques") {
    // In ascending order, each register's last mark is its highest.
    const ranks = new Map(values.map((mark) => [Math.floor(mark / RANKS), mark % RANKS]));
    return estimateUniques(
      ranks.size,
      ranks.values().reduce((all, rank) => all + 2 ** -rank, 0),
    );
  }
  if (metric.fn === "share")
    return valuesIn(rows).length ? values.length / valuesIn(rows).length : null;
  if (values.length === 0) return null;
  if (metric.fn !== "quantile") return sum / values.length / scale;
  return Number(values[Math.ceil(metric.level * values.length) - 1]?.toPrecision(3)) / scale;
}

function select(events: Row[], { since, until, filter }: Selection): Row[] {
  return events.filter(
    (row) => Number(row.time) >= since && Number(row.time) < until && passes(filter, row),
  );
}

function firstRows(rows: Row[], query: GroupQuery | EventQuery): Row[] {
  const order = fullOrderOf(query);
  rows.sort((a, b) => {
    const differs = ({ key, step }: Ordering) =>
      step
        ? Math.floor(Number(a[key]) / step) !== Math.floor(Number(b[key]) / step)
        : a[key] !== b[key];
    const { key, descending } = order.find(differs) ?? {};
    if (!key) return 0;
    if (a[key] === null || b[key] === null) return a[key] === null ? 1 : -1;
    return compare(a[key], b[key]) * (descending ? -1 : 1);
  });
  return rows.slice(0, query.limit);
}

export function plainGroups(events: Row[], query: GroupQuery): Row[] {
  const { interval } = query;
  const keyOf = (row: Row) => ({
    ...(interval && { time: Number(row.time) - (Number(row.time) % interval) }),
    ...Object.fromEntries(query.by.map((name) => [name, row[name]])),
  });
  const groups = Map.groupBy(select(events, query), (row) => JSON.stringify(keyOf(row)));
  const rows = [...groups].map(([key, members]) => ({
    ...JSON.parse(key),
    ...Object.fromEntries(
      Object.entries(query.metrics).map(([name, metric]) => [
        name,
        valueOfMetric(query, metric, members),
      ]),
    ),
  }));
  return firstRows(rows, query);
}

export function plainEvents(events: Row[], query: EventQuery): Row[] {
  return firstRows(select(events, query), query);
}
