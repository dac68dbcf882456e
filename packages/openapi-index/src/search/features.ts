import type { Profile } from "./build.ts";
import type { Concept, Query } from "./query.ts";
import { type Action, isPlainVerb } from "./vocabulary.ts";

/** For each concept, the weight of its best spelling in parts of an entry. `lead` includes `headline`. */
export type Matches = Record<"headline" | "lead" | "inputs" | "inputNotes" | "anywhere", number>[];

/** An entry's score is the sum of its features by these. `bench/codemode/tune.ts` fits them. */
export const WEIGHTS = {
  inHeadline: 0.9,
  inLead: 2.9,
  inInputs: 0.8,
  anywhere: 3.6,
  wordsInHeadline: 1.7,
  setsField: 0.8,
  meaning: 1.1,
  summaryAsked: 1.8,
  subjectIsObject: 1.1,
  subjectAsked: 1,
  contextAsked: 1.3,
  contextUnasked: -2,
  sameVerb: 0.4,
  sameAction: 2.9,
  exactAction: 0.2,
  createOrUpdate: 0.7,
  deletesUnasked: -0.9,
  readsUnasked: -1.8,
  readsForNoun: 0.6,
  onCaller: 1.5,
  deprecated: -0.6,
  depth: -1.4,
  length: 0.4,
};

export type Features = Record<keyof typeof WEIGHTS, number>;

const isRead = (action: Action | null | undefined) => action === "list" || action === "read";

/** How well an entry answers a query. `meaning` is their cosine, or 0 without a lexicon. */
export function featuresOf(
  query: Query,
  entry: Profile,
  matches: Matches,
  meaning: number,
): Features {
  const { wanted, concepts } = query;
  const { action } = entry;
  /** The share of the query that is found. */
  const found = (weightOf: (match: Matches[number]) => number) =>
    matches.reduce((sum, match, at) => sum + weightOf(match) * (concepts[at]?.share ?? 0), 0);
  /** The share of the entry's `terms` that the query asks for. */
  const asked = (terms: string[], by: Concept[] = concepts) =>
    terms.reduce(
      (sum, term) => sum + Math.max(0, ...by.map(({ spellings }) => spellings.get(term) ?? 0)),
      0,
    ) / (terms.length || 1);

  const first = concepts.slice(0, 1).filter(({ term }) => !isPlainVerb(term));
  // "DNS records" has no verb, and is more often a wish to look than to change.
  const beginsWithNoun =
    !wanted && [...entry.subject, ...entry.context].includes(concepts[0]?.term ?? "");
  const mayUpdate = action === "update" && !isRead(wanted) && wanted !== "delete";
  return {
    inHeadline: found(({ headline }) => headline),
    inLead: found(({ lead }) => lead),
    inInputs: found(({ headline, inputs }) => Math.max(headline, inputs)),
    anywhere: found(({ anywhere }) => anywhere),
    wordsInHeadline: matches.reduce((sum, { headline }) => sum + headline, 0) / matches.length,
    setsField: mayUpdate
      ? found(({ headline, inputs, inputNotes }) =>
          Math.max(0, Math.max(inputs, 0.6 * inputNotes) - headline),
        )
      : 0,
    meaning,
    summaryAsked: asked(entry.summary),
    subjectIsObject: asked(
      entry.subject,
      concepts.filter(({ isObject }) => isObject),
    ),
    subjectAsked: asked(entry.subject),
    contextAsked: asked(entry.context),
    contextUnasked: Math.log1p(entry.context.length * (1 - asked(entry.context))),
    sameVerb: Math.max(
      asked([entry.verb], first),
      ...entry.subject.map((term) => asked([term], first)),
    ),
    sameAction: Number(wanted === action || (isRead(wanted) && isRead(action))),
    exactAction: Number(wanted === action),
    createOrUpdate: Number(wanted !== action && [wanted, action].sort().join() === "create,update"),
    deletesUnasked: Number(action === "delete" && wanted !== "delete"),
    readsUnasked: Number(isRead(action) && !isRead(wanted) && !beginsWithNoun),
    readsForNoun: Number(action === "list" && beginsWithNoun),
    onCaller: Number(query.onCaller && entry.onCaller),
    deprecated: Number(entry.deprecated),
    depth: entry.depth / 5,
    length: Math.log1p(entry.length) / 3,
  };
}
