import { splitWeighted } from "./list.ts";

const CODINGS = ["br", "gzip"];

/** Reduces Accept-Encoding to one of four values, so that browsers share stored responses. */
export function normaliseAcceptEncoding(value: string | null): string {
  const offers = splitWeighted(value);
  const weightOf = (coding: string) => offers.find(({ name }) => name === coding)?.weight;
  const accepted = CODINGS.filter((coding) => (weightOf(coding) ?? weightOf("*") ?? 0) > 0);
  return accepted.join(", ") || "identity";
}
