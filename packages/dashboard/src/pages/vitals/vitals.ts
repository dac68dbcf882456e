import { VITAL_THRESHOLDS } from "@selvedge/analytics";
import { formatMs, type Tone } from "../../kit/index.ts";

export type Vital = keyof typeof VITAL_THRESHOLDS;

export const VITALS: Record<Vital, { name: string; format: (value: number) => string }> = {
  lcp: { name: "Largest Contentful Paint", format: formatMs },
  inp: { name: "Interaction to Next Paint", format: formatMs },
  cls: { name: "Cumulative Layout Shift", format: (shift) => shift.toFixed(2) },
  fcp: { name: "First Contentful Paint", format: formatMs },
  ttfb: { name: "Time to First Byte", format: formatMs },
};

export const VITAL_NAMES = Object.keys(VITALS) as Vital[];
export const VITAL_OPTIONS = VITAL_NAMES.map((value) => ({ value, label: value.toUpperCase() }));

export function rate(vital: Vital, value: number): { tone: Tone; text: string } {
  const { good, poor } = VITAL_THRESHOLDS[vital];
  if (value <= good) return { tone: "good", text: "Good" };
  return value <= poor ? { tone: "warn", text: "Fair" } : { tone: "bad", text: "Poor" };
}
