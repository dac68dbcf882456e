import {
  allOf,
  type Condition,
  type Dataset,
  datasets,
  type Filter,
  fieldsIn,
  type Selection,
} from "../index.ts";
import { compileLike } from "./like.ts";
import { compareKeys } from "./order.ts";
import { scratch } from "./scratch.ts";
import { isDimension, type Key, type Segment, valuesOf } from "./segment.ts";

/** Gives 1 for each event of a segment that passes, and 0 for the others. */
export type Masker = (segment: Segment) => Uint8Array;

function testFor(condition: Condition): (value: Key) => boolean {
  switch (condition.op) {
    case "in": {
      const values = new Set(condition.values);
      return (value) => values.has(value);
    }
    case "like": {
      const matches = compileLike(condition.value);
      return (value) => matches(String(value));
    }
    case "lt":
      return (value) => compareKeys(value, condition.value) < 0;
    case "lte":
      return (value) => compareKeys(value, condition.value) <= 0;
    case "gt":
      return (value) => compareKeys(value, condition.value) > 0;
    case "gte":
      return (value) => compareKeys(value, condition.value) >= 0;
  }
}

/** A filter that names only one field, as a test of that field's value. */
function testOfValue(filter: Filter): (value: Key) => boolean {
  if ("field" in filter) return testFor(filter);
  if (filter.op === "not") {
    const inner = testOfValue(filter.filter);
    return (value) => !inner(value);
  }
  const tests = filter.filters.map(testOfValue);
  return filter.op === "and"
    ? (value) => tests.every((test) => test(value))
    : (value) => tests.some((test) => test(value));
}

function compileField(dataset: Dataset, field: string, test: (value: Key) => boolean): Masker {
  if (isDimension(dataset, field)) {
    // Each distinct value is tested once, however many events have it.
    return (segment) => {
      const dimension = segment.dimension(field);
      const { codes } = dimension;
      const passes = new Uint8Array(
        valuesOf(dataset, field, dimension).map((value) => +test(value)),
      );
      const mask = scratch(Uint8Array, segment.size);
      for (let i = 0; i < mask.length; i++) mask[i] = passes[codes[i] ?? 0] ?? 0;
      return mask;
    };
  }
  return (segment) => {
    const numbers = segment.numbers(field);
    const mask = scratch(Uint8Array, segment.size);
    for (let i = 0; i < mask.length; i++) mask[i] = test(numbers[i] ?? Number.NaN) ? 1 : 0;
    return mask;
  };
}

/** Takes out of `mask` the events that are not in `other`. */
export function intersect(mask: Uint8Array, other: Uint8Array): void {
  for (let i = 0; i < mask.length; i++) mask[i] = (mask[i] ?? 0) & (other[i] ?? 0);
}

export function compileFilter(dataset: Dataset, filter: Filter): Masker {
  if ("field" in filter) return compileField(dataset, filter.field, testFor(filter));
  const [field, another] = new Set(fieldsIn(filter));
  if (field && !another) return compileField(dataset, field, testOfValue(filter));
  if (filter.op === "not") {
    const inner = compileFilter(dataset, filter.filter);
    return (segment) => {
      const mask = inner(segment);
      for (let i = 0; i < mask.length; i++) mask[i] = (mask[i] ?? 0) ^ 1;
      return mask;
    };
  }
  const isAnd = filter.op === "and";
  const [first, ...rest] = filter.filters.map((term) => compileFilter(dataset, term));
  return (segment) => {
    const mask = first?.(segment) ?? scratch(Uint8Array, segment.size).fill(Number(isAnd));
    for (const masker of rest) {
      if (isAnd && !mask.includes(1)) break;
      const other = masker(segment);
      if (isAnd) intersect(mask, other);
      else for (let i = 0; i < mask.length; i++) mask[i] = (mask[i] ?? 0) | (other[i] ?? 0);
    }
    return mask;
  };
}

/** Masks by filter and period. Times are read only in a segment that straddles an end. */
export function compileSelection({ dataset, filter, since, until }: Selection): Masker {
  const filtered = compileFilter(datasets[dataset], allOf(filter));
  return (segment) => {
    const mask = filtered(segment);
    if (segment.minTime >= since && segment.maxTime < until) return mask;
    const times = segment.numbers("time");
    for (let i = 0; i < mask.length; i++) {
      const time = times[i] ?? 0;
      if (time < since || time >= until) mask[i] = 0;
    }
    return mask;
  };
}
