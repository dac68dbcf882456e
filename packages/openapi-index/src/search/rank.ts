import { FIELD, HEADLINE, postingsOf, profileOf, type SearchIndex } from "./build.ts";
import { type Features, featuresOf, type Matches, WEIGHTS } from "./features.ts";
import type { Meaning } from "./lexicon.ts";
import { type Query, readQuery, widen, wordsOf } from "./query.ts";
import { terms, words } from "./terms.ts";
import { isPlainVerb } from "./vocabulary.ts";

export interface Corpus<Hit> {
  /** A query that has this word, as in "stripe invoices", wants entries from here. */
  name: string;
  index: SearchIndex;
  /** Of the query's terms. Without them, it is ranked by its words alone. */
  meanings?: Map<string, Meaning> | undefined;
  /** The result for the entry at a position, or `undefined` to leave it out. */
  hit(id: number): Hit | undefined;
}

/** Entries of one index that are scored in full, of those that have most of the query's words. */
const SHORTLIST = 80;
const NAMED_CORPUS_BONUS = 8;

/** The best matches for some plain words, over several indexes scored as one. */
export function rank<Hit>(corpora: Corpus<Hit>[], text: string, limit: number): Hit[] {
  const said = wordsOf(text);
  const named = corpora.filter(({ name }) => words(name).every((word) => said.includes(word)));
  const names = named.flatMap(({ name }) => words(name));
  const others = said.filter((word) => !names.includes(word));
  // The name of an API says where to look, and not for what, unless it is all there is.
  const asked = terms(others.join(" ")).every(isPlainVerb) ? said : others;
  const query = readQuery(
    asked,
    corpora.map(({ index }) => index),
  );
  return corpora
    .flatMap((corpus) =>
      candidates(query, corpus, Math.max(limit, SHORTLIST)).map(({ hit, features }) => ({
        hit,
        score: scoreOf(features) + (named.includes(corpus) ? NAMED_CORPUS_BONUS : 0),
      })),
    )
    .sort((a, b) => b.score - a.score)
    .slice(0, limit)
    .map(({ hit }) => hit);
}

function scoreOf(features: Features): number {
  let score = 0;
  for (const name in WEIGHTS)
    score += WEIGHTS[name as keyof Features] * features[name as keyof Features];
  return score;
}

export function candidates<Hit>(general: Query, corpus: Corpus<Hit>, count = SHORTLIST) {
  const { index, meanings } = corpus;
  const query = widen(general, index, meanings);
  const { concepts } = query;
  const meaningOf = (id: number) =>
    concepts.reduce(
      (sum, { term, share }) => sum + share * (meanings?.get(term)?.affinity[id] ?? 0),
      0,
    ) / Math.hypot(...concepts.map(({ share }) => share));
  const coverage = (matches: Matches) =>
    matches.reduce(
      (sum, { headline, anywhere }, at) => sum + (headline + anywhere) * (concepts[at]?.share ?? 0),
      0,
    );
  return [...findMatches(query, index)]
    .map(([id, matches]) => ({ id, matches, coverage: coverage(matches) }))
    .sort((a, b) => b.coverage - a.coverage)
    .values()
    .flatMap(({ id, matches }) => {
      const hit = corpus.hit(id);
      if (hit === undefined) return [];
      return [{ hit, features: featuresOf(query, profileOf(index, id), matches, meaningOf(id)) }];
    })
    .take(count)
    .toArray();
}

const NO_MATCH = { headline: 0, lead: 0, anywhere: 0, inputs: 0, inputNotes: 0 };

function findMatches({ concepts }: Query, index: SearchIndex): Map<number, Matches> {
  const all = new Map<number, Matches>();
  for (const [at, { spellings }] of concepts.entries()) {
    // The best spelling comes last, and so stays.
    for (const [term, weight] of [...spellings].sort((a, b) => a[1] - b[1])) {
      for (const [id, fields] of postingsOf(index, term)) {
        const matches = all.get(id) ?? concepts.map(() => ({ ...NO_MATCH }));
        all.set(id, matches);
        const match = matches[at] as Matches[number];
        // Written out, because this runs thousands of times before the engine has optimised anything.
        if (fields & HEADLINE) match.headline = weight;
        if (fields & (HEADLINE | FIELD.lead)) match.lead = weight;
        if (fields & FIELD.inputs) match.inputs = weight;
        if (fields & FIELD.inputNotes) match.inputNotes = weight;
        match.anywhere = weight;
      }
    }
  }
  return all;
}
