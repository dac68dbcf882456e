import type { DatasetName, Metric } from "../index.ts";

/** What a name in Cloudflare's schema stands for here. */
export type Dimension =
  | {
      kind: "field";
      type: "string" | "uint8" | "uint16" | "uint64";
      field: string;
      isNumber: boolean;
    }
  | { kind: "time"; type: "Time" | "Date"; step: number }
  | {
      kind: "constant";
      type: "string" | "uint8" | "uint32";
      value: string | number;
      filterable: boolean;
      note: string;
    };

export type Aggregate = { type: "uint64" | "float64" } & (
  | { metric: Metric }
  | { constant: number; note: string }
);

/** A list inside `sum`, with an element for each value of one dimension. */
export interface Breakdown {
  key: string;
  dimension: Dimension;
  sums: Record<string, Metric>;
}

/** A field of `zone` and `account`. It lists groups if it has `aggregates`, and single events otherwise. */
export interface Node {
  name: string;
  description: string;
  dataset: DatasetName;
  /** It is in the schema, and never has a row. */
  isEmpty?: boolean;
  dimensions: Record<string, Dimension>;
  /** By their names in `orderBy`: `count`, or a section and a field as in `sum_bytes`. */
  aggregates?: Record<string, Aggregate>;
  breakdowns?: Record<string, Breakdown>;
}

export function typeNameOf(node: Node, suffix = ""): string {
  return `Zone${capitalized(node.name)}${suffix}`;
}

export function capitalized(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1);
}

/** The suffixes of a dimension's filter keys: `""` for equality, `_geq` and so on. */
export function operatorsOf(dimension: Dimension): string[] {
  const equality = ["", "_neq", "_in", "_notin"];
  if (dimension.kind === "constant") return dimension.filterable ? equality : [];
  const isText = dimension.kind === "field" && !dimension.isNumber;
  return [...equality, "_gt", "_geq", "_lt", "_leq", ...(isText ? ["_like", "_notlike"] : [])];
}
