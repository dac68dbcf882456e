import { HEADLINE, postingsOf, type SearchIndex } from "./build.ts";
import type { Meaning } from "./lexicon.ts";
import { stem, terms, words } from "./terms.ts";
import { type Action, actionOf, isPlainVerb, synonymsOf } from "./vocabulary.ts";

const MAX_QUERY_LENGTH = 1000;
const MAX_CONCEPTS = 24;
/** Of a synonym, or of a part of a compound: "hook" for "webhook". */
const NEAR_WEIGHT = 0.6;
const MIN_PART_LENGTH = 4;
/** A leading "add" or "show" says which method is wanted, and little about the subject. */
const VERB_WEIGHT = 0.4;
/** A word that few entries have is no more telling than this. */
const MAX_RARITY = 4;
const PREPOSITION = /^(to|of|in|on|for|from|with|at|by|as|into)$/;

/** One word of a query. */
export interface Concept {
  term: string;
  /** Its part of the query. They add up to 1. */
  share: number;
  /** It is what the verb acts on: "label" in "add a label to an issue". */
  isObject: boolean;
  /** The terms that can stand for it, with their weights. */
  spellings: Map<string, number>;
}

export interface Query {
  wanted: Action | undefined;
  /** It speaks of "me" or "my". */
  onCaller: boolean;
  concepts: Concept[];
}

export const wordsOf = (text: string): string[] =>
  words(text.slice(0, MAX_QUERY_LENGTH).replace(/\bwho ?am ?i\b/i, "get my user"));

/** `said` are a query's words, and `indexes` all that it is put to. */
export function readQuery(said: string[], indexes: SearchIndex[]): Query {
  const total = indexes.reduce((sum, { entries }) => sum + entries.length, 0);
  const preposition = said.findIndex((word, at) => at > 1 && PREPOSITION.test(word));
  const objects = said.slice(1, preposition < 0 ? undefined : preposition).map(stem);
  const concepts = [...new Set(terms(said.join(" ")))].slice(0, MAX_CONCEPTS).map((term, at) => {
    const found = indexes.reduce((sum, index) => sum + postingsOf(index, term).length, 0);
    const rarity = Math.min(Math.log(1 + total / (found + 1)), MAX_RARITY);
    const share = Math.sqrt(rarity) * (at === 0 && isPlainVerb(term) ? VERB_WEIGHT : 1);
    return { term, share, isObject: objects.includes(term), spellings: spellingsOf(term, said) };
  });
  const sum = concepts.reduce((all, { share }) => all + share, 0);
  for (const concept of concepts) concept.share /= sum;
  const onCaller = said.some((word) => /^(my|mine)$/.test(word));
  return { wanted: actionOf(said.join(" ")), onCaller, concepts };
}

function spellingsOf(term: string, said: string[]): Map<string, number> {
  const spellings = new Map(synonymsOf(term).map((other) => [other, NEAR_WEIGHT]));
  // "health check" also finds "healthcheck".
  for (const [at, word] of said.entries()) {
    if (stem(word) !== term) continue;
    if (at > 0) spellings.set(stem(said[at - 1] + word), 1);
    if (at + 1 < said.length) spellings.set(stem(word + said[at + 1]), 1);
  }
  return spellings.set(term, 1);
}

/** The query with the spellings that one index adds: its compounds, and its words of like meaning. */
export function widen(query: Query, index: SearchIndex, meanings?: Map<string, Meaning>): Query {
  const known = Object.keys(index.postings).filter(({ length }) => length >= MIN_PART_LENGTH);
  const isPart = (part: string, whole: string) => whole.startsWith(part) || whole.endsWith(part);
  const concepts = query.concepts.map((concept) => {
    const { term } = concept;
    const related = (meanings?.get(term)?.related ?? []).map(
      ([other, likeness]) => [other, Math.min(0.8, 1.5 * (likeness - 0.35))] as const,
    );
    const compounds = (term.length < MIN_PART_LENGTH ? [] : known)
      .filter((other) => isPart(term, other) || isPart(other, term))
      .filter((other) => postingsOf(index, other).some(([, fields]) => fields & HEADLINE))
      .map((other) => [other, NEAR_WEIGHT] as const);
    const all = [...related, ...compounds, ...concept.spellings];
    return { ...concept, spellings: new Map(all.sort((a, b) => a[1] - b[1])) };
  });
  return { ...query, concepts };
}
