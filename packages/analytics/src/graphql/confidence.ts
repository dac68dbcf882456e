import type { Row } from "../index.ts";
import type { Node } from "./node.ts";

// Cloudflare samples, and offers confidence intervals. Here each one closes on the exact value.

export const CONFIDENCE_TYPE = `type Confidence {
  estimate: float64!, lower: float64!, upper: float64!, sampleSize: uint64!, isValid: bool!
}`;

/** Only the adaptive nodes have intervals, and only they have a `count`. */
export function hasConfidence(node: Node): boolean {
  return node.aggregates?.count !== undefined;
}

export function sumsOf(node: Node): string[] {
  return Object.keys(node.aggregates ?? {}).flatMap((path) => /^sum_(\w+)/.exec(path)?.[1] ?? []);
}

/** Whether a selected interval needs the aggregate at `path`. Every interval needs the count. */
export function isNeededForConfidence(
  path: string,
  selected: ReadonlyMap<string, number>,
): boolean {
  return selected.has(path === "count" ? "confidence" : `confidence_${path}`);
}

/** Resolves a group's `confidence(level:)`. */
export function confidenceOf(node: Node, row: Row) {
  const exactly = (value: unknown) => ({
    estimate: value,
    lower: value,
    upper: value,
    sampleSize: row.count,
    isValid: true,
  });
  return ({ level }: { level: number }) => ({
    level,
    count: exactly(row.count),
    sum: Object.fromEntries(sumsOf(node).map((name) => [name, exactly(row[`sum_${name}`])])),
  });
}
