import {
  allOf,
  anyOf,
  ceilTo,
  type Filter,
  floorTo,
  not,
  oneOf,
  QueryError,
  type Selection,
} from "../index.ts";
import type { Dimension, Node } from "./node.ts";

export type FilterInput = Record<string, unknown>;
type Scalar = string | number;

const COMPARISONS = { gt: "gt", geq: "gte", lt: "lt", leq: "lte" } as const;
type Comparison = keyof typeof COMPARISONS;

/** A time dimension is the event's time rounded down, so a bound on it takes in whole steps. */
function timeBound(step: number, comparison: Comparison, value: number): Filter {
  const isLower = comparison === "gt" || comparison === "geq";
  const edge =
    comparison === "geq" || comparison === "lt" ? ceilTo(value, step) : floorTo(value, step) + step;
  return { field: "time", op: isLower ? "gte" : "lt", value: edge };
}

function storedValue(name: string, dimension: Dimension, value: Scalar): Scalar {
  if (dimension.kind !== "field" || !dimension.isNumber) return value;
  if (/^\d+$/.test(String(value))) return Number(value);
  throw new QueryError(`${name} takes digits, not ${JSON.stringify(value)}`);
}

function equalsAny(dimension: Dimension, values: Scalar[]): Filter {
  if (dimension.kind === "field") return oneOf(dimension.field, values);
  if (dimension.kind === "constant") return values.includes(dimension.value) ? allOf() : anyOf();
  const steps = values.map((value) =>
    allOf(
      timeBound(dimension.step, "geq", Number(value)),
      timeBound(dimension.step, "leq", Number(value)),
    ),
  );
  return steps.length === 1 ? allOf(...steps) : anyOf(...steps);
}

function condition(node: Node, key: string, input: Scalar | Scalar[]): Filter {
  const [name = "", operator = "in"] = key.split("_");
  const dimension = node.dimensions[name];
  if (!dimension) throw new QueryError(`${node.name} has no filter ${key}`);
  const values = [input].flat().map((value) => storedValue(name, dimension, value));
  const [value = ""] = values;
  if (operator === "in") return equalsAny(dimension, values);
  if (operator === "neq" || operator === "notin") return not(equalsAny(dimension, values));
  if (dimension.kind === "time")
    return timeBound(dimension.step, operator as Comparison, Number(value));
  if (dimension.kind === "constant") throw new QueryError(`${node.name} has no filter ${key}`);
  if (!operator.endsWith("like"))
    return { field: dimension.field, op: COMPARISONS[operator as Comparison], value };
  const like: Filter = { field: dimension.field, op: "like", value: String(value) };
  return operator === "like" ? like : not(like);
}

function translate(node: Node, input: FilterInput): Filter {
  const terms = Object.entries(input).filter(([, value]) => value !== null && value !== undefined);
  return allOf(
    ...terms.map(([key, value]) => {
      if (key !== "AND" && key !== "OR") return condition(node, key, value as Scalar | Scalar[]);
      const parts = (value as FilterInput[]).map((part) => translate(node, part));
      // Dashboards send an empty OR for "nothing chosen", and mean no filter by it.
      return key === "AND" || parts.length === 0 ? allOf(...parts) : anyOf(...parts);
    }),
  );
}

function conjuncts(filter: Filter): Filter[] {
  return filter.op === "and" ? filter.filters.flatMap(conjuncts) : [filter];
}

/** Reads a node's filter. Bounds on time become the period, which spares stores the other days. */
export function selectionOf(node: Node, input: FilterInput): Selection {
  let since = 0;
  let until = Number.MAX_SAFE_INTEGER;
  const rest: Filter[] = [];
  for (const term of conjuncts(translate(node, input))) {
    if (term.op === "gte" && term.field === "time") since = Math.max(since, Number(term.value));
    else if (term.op === "lt" && term.field === "time") until = Math.min(until, Number(term.value));
    else rest.push(term);
  }
  return { dataset: node.dataset, since, until, filter: allOf(...rest) };
}
