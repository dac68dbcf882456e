import { type Dataset, dimensionsOf, type Field } from "./dataset.ts";
import { datasets } from "./datasets/index.ts";
import {
  type Condition,
  type EventQuery,
  type Filter,
  type GroupQuery,
  type Metric,
  QueryError,
} from "./query.ts";
import { groupKeysOf } from "./store.ts";

export const MAX_ROWS = 10_000;
export const MAX_FILTER_TERMS = 200;
export const MAX_FILTER_VALUES = 1000;
/** Characters in all of a filter's values. */
export const MAX_FILTER_TEXT = 16_384;

const TIME_FIELD: Field = { kind: "code", description: "Unix milliseconds" };

export function fieldOf(dataset: Dataset, name: string): Field {
  if (name === "time") return TIME_FIELD;
  const field = Object.hasOwn(dataset.fields, name) ? dataset.fields[name] : undefined;
  if (field) return field;
  const known = Object.keys(dataset.fields).join(", ");
  throw new QueryError(`The ${dataset.name} dataset has no field "${name}". It has: ${known}`);
}

export function scaleOf(dataset: Dataset, name: string): number {
  const field = fieldOf(dataset, name);
  return field.kind === "measure" ? field.scale : 1;
}

function conditionsIn(filter: Filter | undefined): Condition[] {
  if (!filter) return [];
  if ("field" in filter) return [filter];
  return (filter.op === "not" ? [filter.filter] : filter.filters).flatMap(conditionsIn);
}

/** The field of each condition in a filter. */
export function fieldsIn(filter: Filter | undefined): string[] {
  return conditionsIn(filter).map(({ field }) => field);
}

function checkCondition(dataset: Dataset, condition: Condition): Condition {
  const isText = fieldOf(dataset, condition.field).kind === "text";
  const scale = scaleOf(dataset, condition.field);
  const stored = (value: string | number) => {
    if (typeof value === "string" && isText) return value.toWellFormed();
    // 0.07 * 10,000 is not 700 in binary.
    if (Number.isFinite(value) && !isText) return Number((Number(value) * scale).toPrecision(15));
    throw new QueryError(
      `${condition.field} takes ${isText ? "text" : "a number"}, not ${JSON.stringify(value)}`,
    );
  };
  if (condition.op === "in") return { ...condition, values: condition.values.map(stored) };
  if (condition.op !== "like") return { ...condition, value: stored(condition.value) };
  // A backslash that escapes nothing stands for itself; engines differ unless that is spelled out.
  const pattern = String(stored(condition.value));
  return { ...condition, value: pattern.replace(/\\[\\%_]?/g, (found) => found.padEnd(2, "\\")) };
}

function checkFilter(dataset: Dataset, filter: Filter): Filter {
  if ("field" in filter) return checkCondition(dataset, filter);
  if (filter.op === "not") return { op: "not", filter: checkFilter(dataset, filter.filter) };
  return { op: filter.op, filters: filter.filters.map((term) => checkFilter(dataset, term)) };
}

function checkFilterSize(filter: Filter | undefined): void {
  const conditions = conditionsIn(filter);
  const values = conditions.flatMap((term) => (term.op === "in" ? term.values : [term.value]));
  const sizes = [
    [conditions.length, MAX_FILTER_TERMS, "conditions"],
    [values.length, MAX_FILTER_VALUES, "values"],
    [values.join("").length, MAX_FILTER_TEXT, "characters of values"],
  ] as const;
  for (const [size, limit, unit] of sizes) {
    if (size > limit) throw new QueryError(`The filter has ${size} ${unit}; the limit is ${limit}`);
  }
}

function checkSelection<Q extends GroupQuery | EventQuery>(query: Q, sortKeys: string[]): Q {
  if (!Number.isInteger(query.limit) || query.limit < 1 || query.limit > MAX_ROWS) {
    throw new QueryError(`limit must be from 1 to ${MAX_ROWS}, not ${query.limit}`);
  }
  const stray = query.orderBy.find(({ key }) => !sortKeys.includes(key));
  if (stray)
    throw new QueryError(`Cannot sort by "${stray.key}". Choose from: ${sortKeys.join(", ")}`);
  checkFilterSize(query.filter);
  return { ...query, filter: query.filter && checkFilter(datasets[query.dataset], query.filter) };
}

function checkMetric(dataset: Dataset, metric: Metric): Metric {
  if (metric.fn !== "count" && fieldOf(dataset, metric.field).kind !== "measure") {
    throw new QueryError(`${metric.field} is not a measure`);
  }
  return metric.where ? { ...metric, where: checkFilter(dataset, metric.where) } : metric;
}

/** Checks a query against its dataset, and gives it back with measures in stored units. */
export function checkGroupQuery(query: GroupQuery): GroupQuery {
  const dataset = datasets[query.dataset];
  const dimensions = dimensionsOf(dataset);
  const stray = query.by.find((name) => !dimensions.includes(name));
  if (stray !== undefined) {
    throw new QueryError(`Cannot group by "${stray}". Choose from: ${dimensions.join(", ")}`);
  }
  const metrics = Object.entries(query.metrics).map(([name, metric]) => [
    name,
    checkMetric(dataset, metric),
  ]);
  return {
    ...checkSelection(query, [...groupKeysOf(query), ...Object.keys(query.metrics)]),
    by: [...new Set(query.by)],
    metrics: Object.fromEntries(metrics),
  };
}

/** Like `checkGroupQuery`, for a list of events. */
export function checkEventQuery(query: EventQuery): EventQuery {
  return checkSelection(query, ["time", ...Object.keys(datasets[query.dataset].fields)]);
}
