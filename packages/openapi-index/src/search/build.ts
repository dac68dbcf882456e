import { terms } from "./terms.ts";
import type { Action } from "./vocabulary.ts";

/** One thing that can be found. */
export interface Entry {
  action: Action | undefined;
  /** What it acts on: the last fixed part of a path. */
  subject: string;
  /** The rest of the path. */
  context: string;
  summary: string;
  labels: string;
  description: string;
  /** The names of its inputs. */
  fields: string;
  deprecated: boolean;
}

export interface SearchIndex {
  /** For each term, pairs of an entry's position and the term's weight there, in hundredths. */
  postings: Record<string, number[]>;
  entries: [action: Action | null, subject: string[], context: string[], deprecated: boolean][];
}

/** BM25F: a term's counts are weighted by field and scaled by field length, then saturate once. */
const FIELD_WEIGHTS = {
  subject: 3,
  summary: 3,
  context: 1.5,
  labels: 1,
  description: 1,
  fields: 0.4,
};
const LENGTH_EFFECT = 0.5;
const SATURATION = 1.6;

export function buildSearchIndex(entries: Entry[]): SearchIndex {
  const counts = entries.map(() => new Map<string, number>());
  for (const [field, weight] of Object.entries(FIELD_WEIGHTS)) {
    const texts = entries.map((entry) => terms(entry[field as keyof typeof FIELD_WEIGHTS]));
    const meanLength = texts.reduce((sum, text) => sum + text.length, 0) / texts.length;
    for (const [id, count] of counts.entries()) {
      const text = texts[id] ?? [];
      const share = weight / (1 - LENGTH_EFFECT + (LENGTH_EFFECT * text.length) / meanLength);
      for (const term of new Set(text)) count.set(term, (count.get(term) ?? 0) + share);
    }
  }
  const postings = new Map<string, number[]>();
  for (const [id, count] of counts.entries()) {
    for (const [term, frequency] of count) {
      const list = postings.get(term) ?? [];
      list.push(id, Math.round((100 * frequency) / (frequency + SATURATION)));
      postings.set(term, list);
    }
  }
  return {
    postings: Object.fromEntries(postings),
    entries: entries.map(({ action, subject, context, deprecated }) => [
      action ?? null,
      terms(subject),
      terms(context),
      deprecated,
    ]),
  };
}
