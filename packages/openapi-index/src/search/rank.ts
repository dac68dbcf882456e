import type { SearchIndex } from "./build.ts";
import { stem, terms, words } from "./terms.ts";
import { type Action, actionOf, isPlainVerb, synonymsOf } from "./vocabulary.ts";

export interface Corpus<Hit> {
  /** A query that has this word, as in "stripe invoices", wants entries from here. */
  name: string;
  index: SearchIndex;
  /** The result for the entry at a position, or `undefined` to leave it out. */
  hit(id: number): Hit | undefined;
}

const MAX_QUERY_LENGTH = 1000;
const SYNONYM_WEIGHT = 0.6;
/** A leading "add" or "show" says which method is wanted, and little about the subject. */
const VERB_WEIGHT = 0.4;
/** Likewise the name of an API says where to look. */
const NAME_WEIGHT = 0.1;
const NAMED_CORPUS_FACTOR = 2;
const SUBJECT_BONUS = 0.35;
const UNASKED_CONTEXT_PENALTY = 0.06;
const DEPRECATED_FACTOR = 0.85;

/** The best matches for some plain words, over several indexes scored as one. */
export function rank<Hit>(corpora: Corpus<Hit>[], text: string, limit: number): Hit[] {
  const query = text.slice(0, MAX_QUERY_LENGTH);
  const said = words(query);
  const named = corpora.filter(({ name }) => words(name).every((word) => said.includes(word)));
  const names = named.flatMap(({ name }) => words(name));
  const wanted = actionOf(said.filter((word) => !names.includes(word)).join(" "));
  const concepts = conceptsOf(query, names.map(stem));
  const asked = new Set(concepts.flatMap(({ spellings }) => [...spellings.keys()]));
  const total = corpora.reduce((sum, { index }) => sum + index.entries.length, 0);
  const rarity = (term: string) => {
    const found = corpora.reduce((sum, { index }) => sum + postingsOf(index, term).length / 2, 0);
    return Math.log(1 + (total - found + 0.5) / (found + 0.5));
  };

  const scored = corpora.flatMap((corpus) =>
    [...textScores(corpus.index, concepts, rarity)].map(([id, score]) => ({
      corpus,
      id,
      score:
        score *
        fit(corpus.index.entries[id], wanted, asked) *
        (named.includes(corpus) ? NAMED_CORPUS_FACTOR : 1),
    })),
  );
  return scored
    .sort((a, b) => b.score - a.score)
    .values()
    .map(({ corpus, id }) => corpus.hit(id))
    .filter((hit) => hit !== undefined)
    .take(limit)
    .toArray();
}

/** One word of the query. */
interface Concept {
  term: string;
  /** The terms that can stand for it, with their weights. */
  spellings: Map<string, number>;
}

function conceptsOf(query: string, names: string[]): Concept[] {
  const all = words(query);
  const distinct = [...new Set(terms(query))];
  const first = distinct.find((term) => !names.includes(term));
  return distinct.map((term) => {
    const plainWeight = term === first && isPlainVerb(term) ? VERB_WEIGHT : 1;
    const weight = names.includes(term) ? NAME_WEIGHT : plainWeight;
    const spellings = new Map(synonymsOf(term).map((other) => [other, weight * SYNONYM_WEIGHT]));
    // "health check" also finds "healthcheck".
    for (const [at, word] of all.entries()) {
      if (stem(word) !== term) continue;
      if (at > 0) spellings.set(stem(all[at - 1] + word), weight);
      if (at + 1 < all.length) spellings.set(stem(word + all[at + 1]), weight);
    }
    return { term, spellings: spellings.set(term, weight) };
  });
}

function postingsOf({ postings }: SearchIndex, term: string): number[] {
  return (Object.hasOwn(postings, term) && postings[term]) || [];
}

/** Each concept counts once for an entry, by its best spelling. */
function textScores(
  index: SearchIndex,
  concepts: Concept[],
  rarity: (term: string) => number,
): Map<number, number> {
  const scores = new Map<number, number>();
  for (const concept of concepts) {
    const best = new Map<number, number>();
    for (const [term, weight] of concept.spellings) {
      const postings = postingsOf(index, term);
      // However rare a synonym is, it must not outweigh the word that was written.
      const isSynonym = synonymsOf(concept.term).includes(term);
      const value = weight * Math.min(rarity(term), isSynonym ? rarity(concept.term) : Infinity);
      for (let at = 0; at < postings.length; at += 2) {
        const id = postings[at] ?? 0;
        best.set(id, Math.max(best.get(id) ?? 0, value * (postings[at + 1] ?? 0)));
      }
    }
    for (const [id, score] of best) scores.set(id, (scores.get(id) ?? 0) + score);
  }
  return scores;
}

/** Favours the entry that does what was asked, to the thing that was named, and no more. */
function fit(
  entry: SearchIndex["entries"][number] | undefined,
  wanted: Action | undefined,
  asked: Set<string>,
): number {
  if (!entry) return 0;
  const [action, subject, context, deprecated] = entry;
  const named = subject.filter((term) => asked.has(term)).length / (subject.length || 1);
  const unasked = context.filter((term) => !asked.has(term)).length;
  return (
    (agreement(wanted, action) *
      (1 + SUBJECT_BONUS * named) *
      (deprecated ? DEPRECATED_FACTOR : 1)) /
    (1 + UNASKED_CONTEXT_PENALTY * unasked)
  );
}

function agreement(wanted: Action | undefined, action: Action | null): number {
  // A bare noun is more often a wish to look than to change.
  if (!wanted || !action) return action === "list" ? 0.9 : 0.85;
  if (wanted === action) return 1;
  const both = (...pair: Action[]) => pair.includes(wanted) && pair.includes(action);
  if (both("list", "read")) return 0.95;
  return both("create", "update") ? 0.8 : 0.6;
}
