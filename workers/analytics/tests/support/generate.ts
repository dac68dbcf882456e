import {
  DAY,
  type DatasetName,
  datasets,
  dimensionsOf,
  type EventQuery,
  type Field,
  type Filter,
  type GroupQuery,
  HOUR,
  MINUTE,
  markOf,
  type Row,
  type Value,
} from "@selvedge/analytics";
import { seededRandom } from "@selvedge/testing";

/** Text that SQL, LIKE, JSON or a sort order could mistake. */
const AWKWARD = [
  "",
  "/a",
  "/A",
  "/a_b",
  "/a%b",
  "/axb",
  "it's",
  'a"b',
  "a\\b",
  "\\N",
  "a\tb\n",
  "é",
  "\uFF5E",
  "😀",
  "{p0:x}",
  "valueOf",
];
const PATTERNS = [
  "%",
  "/a%",
  "%b",
  "/a_b",
  "/a\\_b",
  "%\\%%",
  "_",
  "%a%b%",
  "a\\b",
  "a\\",
  "%'%",
  "/p1_",
  "",
  "/A%",
];
const STATUSES = [
  "hit",
  "hit",
  "hit",
  "miss",
  "expired",
  "revalidated",
  "bypass",
  "dynamic",
  "none",
];

/** Seeded events over three days before `now`, and queries about them. */
export function generator(seed: number, now: number) {
  const random = seededRandom(seed);
  const below = (bound: number) => Math.floor(random() * bound);
  const pick = <T>(items: readonly T[]) => items[below(items.length)] as T;
  const some = <T>(items: readonly T[], most: number) =>
    items.length === 0
      ? []
      : [...new Set(Array.from({ length: below(most + 1) }, () => pick(items)))];
  const someTime = () => now - 1 - below(3 * DAY);

  function valueFor(name: string, field: Field): string | number {
    if (name === "cacheStatus") return pick(STATUSES);
    if (name === "path" && random() < 0.7) return `/p${below(below(600) + 1)}`;
    if (field.kind === "text") return pick(AWKWARD);
    if (name === "visitorMark") return markOf(below(2 ** 32));
    if (field.kind === "code") return pick([0, 9, 200, 404, 70_000]);
    return below(10 ** pick([1, 3, 4, 5, 10])) / field.scale;
  }

  function event(dataset: DatasetName): Row {
    const values = Object.entries(datasets[dataset].fields).map(
      ([name, field]): [string, Value] => [
        name,
        field.kind === "measure" && random() < 0.3 ? null : valueFor(name, field),
      ],
    );
    return { time: someTime(), ...Object.fromEntries(values) };
  }

  function filter(dataset: DatasetName, names: string[], depth = 2): Filter {
    if (depth > 0 && random() < 0.5) {
      const inner = () => filter(dataset, names, depth - 1);
      return random() < 0.3
        ? { op: "not", filter: inner() }
        : { op: pick(["and", "or"] as const), filters: Array.from({ length: below(3) }, inner) };
    }
    const field = pick(names);
    const definition = datasets[dataset].fields[field];
    const value = () => (definition ? valueFor(field, definition) : someTime());
    if (definition?.kind === "text" && random() < 0.4)
      return { field, op: "like", value: pick(PATTERNS) };
    if (random() < 0.5) return { field, op: "in", values: Array.from({ length: below(5) }, value) };
    return { field, op: pick(["lt", "lte", "gt", "gte"] as const), value: value() };
  }

  function selection(dataset: DatasetName, names: string[], sortKeys: string[]) {
    return {
      dataset,
      since: pick([0, someTime() - DAY]),
      until: pick([now, someTime() + DAY]),
      filter: random() < 0.7 ? filter(dataset, names) : undefined,
      orderBy: some(sortKeys, 2).map((key) => ({
        key,
        descending: random() < 0.5,
        step: key === "time" ? pick([undefined, 5 * HOUR]) : undefined,
      })),
      limit: pick([1, 7, 10_000]),
    };
  }

  function groupQuery(dataset: DatasetName): GroupQuery {
    // Half stay within what the dashboard asks, which ClickHouse answers from its rollups.
    const isNarrow = dataset === "http" && random() < 0.5;
    const dimensions = isNarrow
      ? ["cacheStatus", "host", pick(["path", "status"])]
      : dimensionsOf(datasets[dataset]);
    const available = Object.entries(datasets[dataset].metrics).slice(0, isNarrow ? 8 : undefined);
    const metrics = Object.fromEntries(some(available, 5));
    const by = some(dimensions, 3);
    const interval = pick([undefined, undefined, HOUR, DAY, 7 * MINUTE]);
    const names = isNarrow ? dimensions : ["time", ...Object.keys(datasets[dataset].fields)];
    return {
      ...selection(dataset, names, [...by, ...Object.keys(metrics), ...(interval ? ["time"] : [])]),
      by,
      interval,
      metrics,
    };
  }

  function eventQuery(dataset: DatasetName): EventQuery {
    const names = Object.keys(datasets[dataset].fields);
    return { ...selection(dataset, names, ["time", pick(names)]), limit: pick([1, 7, 200]) };
  }

  return { event, groupQuery, eventQuery, below };
}
