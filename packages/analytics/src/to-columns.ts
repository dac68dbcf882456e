import type { Field } from "./dataset.ts";
import { datasets } from "./datasets/index.ts";
import type { Value } from "./query.ts";
import type { EventBatch } from "./recorder.ts";
import type { ColumnBatch } from "./store.ts";

const MAX_CODE = 2 ** 32 - 1;
/** Leaves room for sums to stay exact in a double. */
const MAX_MEASURE = 2 ** 48;

export function absentValueOf(field: Field): Value {
  return { text: "", code: 0, measure: null }[field.kind];
}

function converterFor(field: Field): (value: unknown) => Value {
  if (field.kind === "text") {
    return (value) => {
      if (typeof value !== "string") return "";
      const text = value.slice(0, field.maxLength).toWellFormed();
      // NUL separates the parts of a group's key.
      return text.includes("\0") ? text.replaceAll("\0", "\uFFFD") : text;
    };
  }
  const absent = absentValueOf(field);
  const [scale, max] = field.kind === "code" ? [1, MAX_CODE] : [field.scale, MAX_MEASURE];
  return (value) =>
    typeof value === "number" && value >= 0 ? Math.min(Math.round(value * scale), max) : absent;
}

/** Turns events into columns. A value of the wrong type is absent: it never costs the event. */
export function toColumns({ id, dataset, events }: EventBatch): ColumnBatch {
  const columns: ColumnBatch["columns"] = {
    time: events.map((event) => Math.floor(Number(event.time))),
  };
  for (const [name, field] of Object.entries(datasets[dataset].fields)) {
    const convert = converterFor(field);
    columns[name] = events.map((event) => convert(event[name]));
  }
  return { id, dataset, columns };
}
