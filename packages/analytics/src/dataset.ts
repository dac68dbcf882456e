import type { Metric } from "./query.ts";

/** A string to filter and group by. Absent is `""`; longer values are cut at `maxLength`. */
export interface TextField {
  readonly kind: "text";
  readonly description: string;
  readonly maxLength: number;
  /** Values are always in this case, so a typed filter may have any. */
  readonly casing?: "lower" | "upper";
}

/** A whole number to filter and group by, such as a status code. Absent is 0. */
export interface CodeField {
  readonly kind: "code";
  readonly description: string;
}

/**
 * A non-negative quantity to filter and aggregate. Absent is `null`, which aggregates skip. Stores
 * hold it as a whole multiple of `1 / scale`, so sums are exact in any order and on any engine.
 */
export interface MeasureField {
  readonly kind: "measure";
  readonly description: string;
  readonly scale: number;
}

export type Field = TextField | CodeField | MeasureField;

export type NamedMetric = Metric & { readonly description: string };

/** One kind of event. Storage, the REST API and its documentation all follow from this. */
export interface Dataset {
  readonly name: string;
  readonly description: string;
  readonly fields: Readonly<Record<string, Field>>;
  /** The first is the default. */
  readonly metrics: Readonly<Record<string, NamedMetric>>;
}

/**
 * What a producer records. `time` is in Unix milliseconds. `address` is never stored: the analytics
 * Worker makes a `visitorMark` of it.
 */
export type EventOf<D extends Dataset> = { time: number; address?: string | undefined } & {
  -readonly [F in keyof D["fields"]]?:
    | (D["fields"][F] extends TextField ? string : number)
    | undefined;
};

export function text(description: string, maxLength = 64): TextField {
  return { kind: "text", description, maxLength };
}

export function cased(casing: "lower" | "upper", field: TextField): TextField {
  return { ...field, casing };
}

export function code(description: string): CodeField {
  return { kind: "code", description };
}

export function measure(description: string, scale = 1): MeasureField {
  return { kind: "measure", description, scale };
}

/** `quantiles("lcp", [50, 75])` defines the metrics `lcpP50` and `lcpP75`. */
export function quantiles(field: string, percents: number[]): Record<string, NamedMetric> {
  return Object.fromEntries(
    percents.map((percent) => [
      `${field}P${percent}`,
      {
        fn: "quantile",
        field,
        level: percent / 100,
        description: `Percentile ${percent} of ${field}`,
      },
    ]),
  );
}

export function dimensionsOf(dataset: Dataset): string[] {
  return Object.keys(dataset.fields).filter((name) => dataset.fields[name]?.kind !== "measure");
}
