import { floorTo, type Ordering, type Value } from "../index.ts";

/** Orders numbers by value and text by code point, as SQL engines order UTF-8. */
export function compareKeys(a: string | number, b: string | number): number {
  if (typeof a === "number" || typeof b === "number") return Number(a) - Number(b);
  if (a === b) return 0;
  let index = 0;
  while (a.charCodeAt(index) === b.charCodeAt(index)) index++;
  return (a.codePointAt(index) ?? -1) - (b.codePointAt(index) ?? -1);
}

/** Compares items by `order`, given a way to read each key. Absent values go last either way. */
export function comparatorFor<T>(
  order: readonly Ordering[],
  readerOf: (key: string) => (item: T) => Value | undefined,
): (a: T, b: T) => number {
  const levels = order.map(({ key, descending, step }) => {
    const read = readerOf(key);
    return {
      read: step ? (item: T) => floorTo(Number(read(item)), step) : read,
      sign: descending ? -1 : 1,
    };
  });
  return (a, b) => {
    for (const { read, sign } of levels) {
      const left = read(a) ?? null;
      const right = read(b) ?? null;
      if (left === right) continue;
      if (left === null || right === null) return left === null ? 1 : -1;
      return sign * compareKeys(left, right);
    }
    return 0;
  };
}

/** The first `limit` items in order. Most items cost one comparison, and few are held at once. */
export function firstOf<T>(
  items: Iterable<T>,
  limit: number,
  compare: (a: T, b: T) => number,
): T[] {
  const kept: T[] = [];
  let last: T | undefined;
  for (const item of items) {
    if (last !== undefined && compare(item, last) >= 0) continue;
    if (kept.push(item) < 2 * limit) continue;
    kept.sort(compare).length = limit;
    last = kept.at(-1);
  }
  return kept.sort(compare).slice(0, limit);
}
