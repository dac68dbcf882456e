import { fieldOf } from "./check-query.ts";
import type { Dataset } from "./dataset.ts";
import { allOf, anyOf, type Filter, not, oneOf, QueryError } from "./query.ts";

const TERM = /^\s*(\w+)\s*(!=|!~|<=|>=|==?|~|<|>)(.*)$/s;
const COMPARISONS = { "<": "lt", "<=": "lte", ">": "gt", ">=": "gte" } as const;

function readValue(dataset: Dataset, field: string, text: string): string | number {
  const definition = fieldOf(dataset, field);
  if (definition.kind === "text") {
    if (!definition.casing) return text;
    return definition.casing === "lower" ? text.toLowerCase() : text.toUpperCase();
  }
  if (/^\s*\d+(?:\.\d+)?\s*$/.test(text)) return Number(text);
  throw new QueryError(`${field} takes a number, not "${text}"`);
}

/**
 * Reads terms such as `cacheStatus=miss`, `status>=500` and `path~/api/`. All must hold, except
 * that among the `=` and `~` terms on one field any will do. A value is the rest of its term, as
 * it is, so nothing needs escaping.
 */
export function parseFilters(dataset: Dataset, terms: readonly string[]): Filter | undefined {
  const required: Filter[] = [];
  const alternatives = new Map<string, Filter[]>();
  for (const term of terms) {
    const [, field, operator, text = ""] = TERM.exec(term) ?? [];
    if (!field || !operator) {
      throw new QueryError(
        `Cannot read the filter "${term}". Write a field, one of = != ~ !~ < <= > >=, and a value, as in cacheStatus=miss`,
      );
    }
    const value = readValue(dataset, field, text);
    if (operator in COMPARISONS) {
      required.push({ field, op: COMPARISONS[operator as keyof typeof COMPARISONS], value });
      continue;
    }
    const contains = operator.endsWith("~");
    if (contains && typeof value !== "string")
      throw new QueryError(`~ needs a text field, and ${field} is a number`);
    const match: Filter = contains
      ? { field, op: "like", value: `%${String(value).replace(/[\\%_]/g, "\\$&")}%` }
      : oneOf(field, [value]);
    if (operator.startsWith("!")) required.push(not(match));
    else alternatives.set(field, [...(alternatives.get(field) ?? []), match]);
  }
  if (terms.length === 0) return undefined;
  return allOf(...required, ...[...alternatives.values()].map((matches) => anyOf(...matches)));
}
