import {
  type Condition,
  ceilTo,
  datasets,
  type EventQuery,
  type Filter,
  fieldOf,
  fieldsIn,
  floorTo,
  fullOrderOf,
  type GroupQuery,
  groupKeysOf,
  HOUR,
  type Metric,
  RANKS,
  REGISTERS,
  SERIES_TERMS,
  type Selection,
  SKETCH_SCALE,
} from "../index.ts";
import { quoted, ROLLUPS, type Rollup, tableOf } from "./schema.ts";

/** A query whose every value travels as a parameter. */
export interface Statement {
  sql: string;
  params: Record<string, unknown>;
  /** The names of the result's columns, in order. */
  columns: string[];
}

const OPERATORS = { lt: "<", lte: "<=", gt: ">", gte: ">=", like: "LIKE" };

/** `estimateUniques` in SQL. ClickHouse's own sketches would estimate differently. */
function uniques(mark: string, counted: string): string {
  const ranks = `maxMapIf([intDiv(${mark}, ${RANKS})], [${mark} % ${RANKS}], ${counted}).2`;
  const empty = `(1 - length(${ranks}) / ${REGISTERS})`;
  const series = `${empty} + arraySum(k -> pow(${empty}, exp2(k)) * exp2(k - 1), range(1, ${SERIES_TERMS}))`;
  const weight = `arraySum(rank -> exp2(-rank), ${ranks})`;
  return `round(${SKETCH_SCALE} / (${REGISTERS} * (${series}) + ${weight}))`;
}

class Builder {
  readonly params: Record<string, unknown> = {};
  readonly #selection: Selection;

  constructor(selection: Selection) {
    this.#selection = selection;
  }

  param(value: unknown, type: string): string {
    const name = `p${Object.keys(this.params).length}`;
    this.params[name] = value;
    return `{${name}:${type}}`;
  }

  between(since: number, until: number): string {
    return `(time >= ${this.param(since, "Int64")} AND time < ${this.param(until, "Int64")})`;
  }

  filter(filter: Filter | undefined): string {
    if (!filter) return "1";
    if ("field" in filter) return this.#condition(filter);
    if (filter.op === "not") return `(NOT ${this.filter(filter.filter)})`;
    if (filter.filters.length === 0) return filter.op === "and" ? "1" : "0";
    return `(${filter.filters.map((term) => this.filter(term)).join(` ${filter.op.toUpperCase()} `)})`;
  }

  /** `weight` is how many events a row stands for. */
  metric(metric: Metric, weight: string): string {
    const where = this.filter(metric.where);
    if (metric.fn === "count") return `sumIf(${weight}, ${where})`;
    const value = `assumeNotNull(${quoted(metric.field)})`;
    const present = `${quoted(metric.field)} IS NOT NULL`;
    const counted = `${present} AND ${where}`;
    switch (metric.fn) {
      case "sum":
        return `sumIf(${value}, ${counted})`;
      case "avg":
        return `sumIf(${value}, ${counted}) / nullIf(countIf(${counted}), 0)`;
      case "share":
        return `countIf(${counted}) / nullIf(countIf(${present}), 0)`;
      case "uniques":
        return uniques(value, counted);
      case "quantile": {
        const step = `intExp10(greatest(length(toString(${value})), 3) - 3)`;
        const rounded = `intDiv(${value} + intDiv(${step}, 2), ${step}) * ${step}`;
        const quantile = `quantileExactWeightedIf(${Number(metric.level)})(${rounded}, 1, ${counted})`;
        return `if(countIf(${counted}) > 0, ${quantile}, NULL)`;
      }
    }
  }

  #condition(condition: Condition): string {
    const { kind } = fieldOf(datasets[this.#selection.dataset], condition.field);
    const type = kind === "text" ? "String" : "Float64";
    const column =
      kind === "text" ? quoted(condition.field) : `toFloat64(${quoted(condition.field)})`;
    const test =
      condition.op === "in"
        ? `${column} IN ${this.param(condition.values, `Array(${type})`)}`
        : `${column} ${OPERATORS[condition.op]} ${this.param(condition.value, type)}`;
    // NOT of SQL's NULL would be NULL, and lose the events with no value.
    return kind === "measure" ? `ifNull(${test}, 0)` : `(${test})`;
  }
}

function rollupFor(query: GroupQuery): Rollup | undefined {
  if ((query.interval ?? HOUR) % HOUR !== 0) return undefined;
  if (ceilTo(query.since, HOUR) >= floorTo(query.until, HOUR)) return undefined;
  const metrics = Object.values(query.metrics);
  const tested = [query.filter, ...metrics.map((metric) => metric.where)].flatMap(fieldsIn);
  return ROLLUPS[query.dataset].find(
    ({ dimensions, sums }) =>
      [...query.by, ...tested].every((name) => dimensions.includes(name)) &&
      metrics.every(
        (metric) => metric.fn === "count" || (metric.fn === "sum" && sums.includes(metric.field)),
      ),
  );
}

/** Whole hours from the rollup, and the ragged ends from the events. */
function rolledUp(builder: Builder, database: string, query: GroupQuery, rollup: Rollup): string {
  const firstHour = ceilTo(query.since, HOUR);
  const lastHour = floorTo(query.until, HOUR);
  const shared = ["time", ...rollup.dimensions, ...rollup.sums].map(quoted).join(", ");
  return `(
    SELECT ${shared}, events FROM ${tableOf(database, query.dataset, rollup)}
    WHERE ${builder.between(firstHour, lastHour)}
    UNION ALL
    SELECT ${shared}, 1 AS events FROM ${tableOf(database, query.dataset)}
    WHERE ${builder.between(query.since, firstHour)} OR ${builder.between(lastHour, query.until)})`;
}

// Columns are numbered: an alias such as `bytes` would shadow the field inside other aggregates.
function select(expressions: string[]): string {
  return `SELECT ${expressions.map((expression, index) => `${expression} AS c${index}`).join(", ")}`;
}

function orderAndLimit(
  builder: Builder,
  query: GroupQuery | EventQuery,
  columns: string[],
): string {
  const order = fullOrderOf(query).map(({ key, descending, step }) => {
    const column = `c${columns.indexOf(key)}`;
    const value = step ? `intDiv(${column}, ${builder.param(step, "Int64")})` : column;
    return `${value} ${descending ? "DESC" : "ASC"} NULLS LAST`;
  });
  return `${order.length > 0 ? `ORDER BY ${order.join(", ")}` : ""} LIMIT ${builder.param(query.limit, "UInt32")}`;
}

export function groupStatement(database: string, query: GroupQuery): Statement {
  const builder = new Builder(query);
  const rollup = rollupFor(query);
  const keys = query.by.map(quoted);
  if (query.interval) keys.unshift(`time - time % ${builder.param(query.interval, "Int64")}`);
  const metrics = Object.values(query.metrics).map((metric) =>
    builder.metric(metric, rollup ? "events" : "1"),
  );
  const columns = [...groupKeysOf(query), ...Object.keys(query.metrics)];
  const sql = `${select([...keys, ...metrics, "count()"])}
    FROM ${rollup ? rolledUp(builder, database, query, rollup) : tableOf(database, query.dataset)}
    WHERE ${builder.between(query.since, query.until)} AND ${builder.filter(query.filter)}
    ${keys.length > 0 ? `GROUP BY ${keys.map((_, index) => `c${index}`).join(", ")}` : "HAVING count() > 0"}
    ${orderAndLimit(builder, query, columns)}`;
  return { sql, params: builder.params, columns };
}

export function eventStatement(database: string, query: EventQuery): Statement {
  const builder = new Builder(query);
  const columns = ["time", ...Object.keys(datasets[query.dataset].fields)];
  const sql = `${select(columns.map(quoted))} FROM ${tableOf(database, query.dataset)}
    WHERE ${builder.between(query.since, query.until)} AND ${builder.filter(query.filter)}
    ${orderAndLimit(builder, query, columns)}`;
  return { sql, params: builder.params, columns };
}
