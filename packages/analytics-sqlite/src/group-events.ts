import { floorTo, type GroupQuery } from "@selvedge/analytics";
import { KEY_SEPARATOR } from "./key-index.ts";
import type { Dimension, Key, Segment } from "./segment.ts";

/** Up to this many combinations of codes are looked up in an array, and more in a Map. */
const MAX_DENSE_COMBINATIONS = 1 << 18;

function timeDimension(segment: Segment, interval: number): Dimension {
  const start = floorTo(segment.minTime, interval);
  const steps = Math.floor((segment.maxTime - start) / interval) + 1;
  const codes = new Int32Array(segment.size);
  if (steps > 1) {
    const times = segment.numbers("time");
    for (let i = 0; i < codes.length; i++) codes[i] = ((times[i] ?? 0) - start) / interval;
  }
  return { values: Array.from({ length: steps }, (_, step) => start + step * interval), codes };
}

/** One dimension with a value for each pair that occurs among the selected events. */
function combine(outer: Dimension, inner: Dimension, mask: Uint8Array): Dimension {
  const width = inner.values.length;
  const combinations = outer.values.length * width;
  const dense =
    combinations <= MAX_DENSE_COMBINATIONS ? new Int32Array(combinations).fill(-1) : undefined;
  const sparse = new Map<number, number>();
  const values: Key[] = [];
  const codes = new Int32Array(mask.length);
  for (let i = 0; i < codes.length; i++) {
    if (mask[i] === 0) continue;
    const left = outer.codes[i] ?? 0;
    const right = inner.codes[i] ?? 0;
    const pair = left * width + right;
    let code = (dense ? dense[pair] : sparse.get(pair)) ?? -1;
    if (code < 0) {
      code = values.push(`${outer.values[left]}${KEY_SEPARATOR}${inner.values[right]}`) - 1;
      if (dense) dense[pair] = code;
      else sparse.set(pair, code);
    }
    codes[i] = code;
  }
  return { values, codes };
}

const UNSEEN = -2;

/**
 * Gives each selected event its group, and the others -1. `groupFor` is asked once for each key
 * that occurs, so the work per event is on small integers alone.
 */
export function groupEvents(
  segment: Segment,
  query: GroupQuery,
  mask: Uint8Array,
  groupFor: (key: Key) => number,
): Int32Array {
  const dimensions = query.by.map((name) => segment.dimension(name));
  if (query.interval) dimensions.unshift(timeDimension(segment, query.interval));
  const [first = { values: [""], codes: new Int32Array(segment.size) }, ...rest] = dimensions;
  const { values, codes } = rest.reduce((outer, inner) => combine(outer, inner, mask), first);

  if (values.length === 1 && !mask.includes(0))
    return new Int32Array(segment.size).fill(groupFor(values[0] ?? ""));

  const groupOfCode = new Int32Array(values.length).fill(UNSEEN);
  const groupOf = new Int32Array(segment.size).fill(-1);
  for (let i = 0; i < groupOf.length; i++) {
    if (mask[i] === 0) continue;
    const code = codes[i] ?? 0;
    if (groupOfCode[code] === UNSEEN) groupOfCode[code] = groupFor(values[code] ?? "");
    groupOf[i] = groupOfCode[code] ?? -1;
  }
  return groupOf;
}
