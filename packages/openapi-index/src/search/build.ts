import { terms } from "./terms.ts";
import { type Action, isPlainVerb } from "./vocabulary.ts";

/** The texts of an entry, each with its bit in a posting. */
export const FIELD = {
  summary: 1,
  /** What it acts on: the last fixed part of a path. */
  subject: 2,
  /** The rest of the path. */
  context: 4,
  /** Its tags, and the start of its description. */
  lead: 8,
  /** The names of its body's fields, and the values that they list. */
  inputs: 16,
  /** What those fields mean. */
  inputNotes: 32,
  /** The rest of its description, and its query parameters. */
  rest: 64,
};
export const HEADLINE = FIELD.summary | FIELD.subject | FIELD.context;
const FIELD_BITS = 7;

export interface Traits {
  action: Action | null;
  /** It is about whoever calls it. */
  onCaller: boolean;
  deprecated: boolean;
  /** Segments of its path. */
  depth: number;
}

/** One thing that can be found. */
export type Entry = Record<keyof typeof FIELD, string> & Traits;

/** An index is parsed anew for each search, so what is read only now and then stays packed in strings. */
export interface SearchIndex {
  /** For each term, the entries that have it, as `postingsOf` reads them. */
  postings: Record<string, string>;
  /** As `profileOf` reads them. */
  entries: string[];
}

/** What ranking needs of an entry, beyond where a query's terms occur in it. */
export interface Profile extends Traits {
  /** The first term of its summary. */
  verb: string;
  summary: string[];
  subject: string[];
  context: string[];
  /** How much its authors wrote about it, in terms. They write more about what is used more. */
  length: number;
}

export function buildSearchIndex(entries: Entry[]): SearchIndex {
  const postings = new Map<string, string[]>();
  const profiles = entries.map((entry, id) => {
    const fieldsOf = new Map<string, number>();
    for (const [field, bit] of Object.entries(FIELD)) {
      for (const term of terms(entry[field as keyof typeof FIELD])) {
        fieldsOf.set(term, (fieldsOf.get(term) ?? 0) | bit);
      }
    }
    for (const [term, fields] of fieldsOf) {
      const list = postings.get(term) ?? [];
      list.push(((id << FIELD_BITS) | fields).toString(36));
      postings.set(term, list);
    }
    const { action, onCaller, deprecated, depth } = entry;
    const nouns = (text: string) => [...new Set(terms(text))].filter((term) => !isPlainVerb(term));
    const texts = [entry.summary, entry.subject, entry.context].map(nouns);
    const verb = terms(entry.summary)[0] ?? "";
    return JSON.stringify([action, +onCaller, +deprecated, depth, fieldsOf.size, verb, ...texts]);
  });
  return {
    postings: Object.fromEntries([...postings].map(([term, list]) => [term, list.join()])),
    entries: profiles,
  };
}

export function profileOf({ entries }: SearchIndex, id: number): Profile {
  const [action, onCaller, deprecated, depth, length, verb, summary, subject, context] = JSON.parse(
    entries[id] ?? "",
  );
  return { action, onCaller, deprecated, depth, length, verb, summary, subject, context };
}

/** The entries that have `term`, each with the bits of the fields that have it. */
export function postingsOf(
  { postings }: SearchIndex,
  term: string,
): [id: number, fields: number][] {
  const packed = Object.hasOwn(postings, term) ? postings[term]?.split(",") : undefined;
  return (packed ?? []).map((digits) => {
    const posting = Number.parseInt(digits, 36);
    return [posting >> FIELD_BITS, posting % (1 << FIELD_BITS)];
  });
}
