import type { Field } from "./dataset.ts";
import { type DatasetName, datasets } from "./datasets/index.ts";
import type { Value } from "./query.ts";
import type { EventBatch } from "./recorder.ts";
import type { ColumnBatch } from "./store.ts";

const MAX_CODE = 2 ** 32 - 1;
/** Leaves room for sums to stay exact in a double. */
const MAX_MEASURE = 2 ** 48;

export function absentValueOf(field: Field): Value {
  return { text: "", code: 0, measure: null }[field.kind];
}

/**
 * Cuts an event's text, in place, to what will be stored. Visitors choose its length, and a batch
 * too large for one RPC could never be delivered.
 */
export function clipText<E extends Record<string, unknown>>(dataset: DatasetName, event: E): E {
  const { fields } = datasets[dataset];
  for (const name in event) {
    const value = event[name];
    if (typeof value !== "string") continue;
    const field = fields[name];
    if (field?.kind !== "text" || value.length <= field.maxLength) continue;
    // A bare slice would keep the whole of the original in memory.
    Reflect.set(event, name, structuredClone(value.slice(0, field.maxLength)));
  }
  return event;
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
