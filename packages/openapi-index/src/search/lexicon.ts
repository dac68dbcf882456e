import { FORMAT_VERSION } from "../format.ts";
import { FIELD, postingsOf, type SearchIndex } from "./build.ts";
import { addTo, centred, unit } from "./vectors.ts";

export const DIMENSIONS = 128;
/** A vector has this length, so that its components fit a signed byte. */
const SCALE = 127;
const HEADER_BYTES = 8;

/** Terms that are less alike than this, by their cosine, do not stand for each other. */
const MIN_LIKENESS = 0.4;
const MAX_RELATED = 12;
/** How much a term adds to its entry's vector, by the field that has it. */
const SHARES = [
  [FIELD.summary, 2],
  [FIELD.subject, 1],
  [FIELD.context, 0.8],
  [FIELD.lead, 0.7],
] as const;

/** What one term of a query means within one index. */
export interface Meaning {
  /** Terms of the index that mean nearly the same, each with its cosine. */
  related: [term: string, likeness: number][];
  /** Its cosine with each entry. */
  affinity: Float32Array;
}

/**
 * Writes a lexicon: a vector of `DIMENSIONS` for each term, commonest first.
 *
 *     u32 version | u32 count | i8 components of each vector | the terms, a line each
 */
export function packLexicon(vectors: Map<string, Float32Array>): Uint8Array {
  const names = new TextEncoder().encode([...vectors.keys()].join("\n"));
  const bytes = new Uint8Array(HEADER_BYTES + vectors.size * DIMENSIONS + names.length);
  bytes.set(new Uint8Array(Uint32Array.of(FORMAT_VERSION, vectors.size).buffer));
  for (const [at, vector] of [...vectors.values()].entries()) {
    bytes.set(quantise(vector), HEADER_BYTES + at * DIMENSIONS);
  }
  bytes.set(names, bytes.length - names.length);
  return bytes;
}

const quantise = (vector: Float32Array) =>
  new Int8Array(unit(vector).map((component) => Math.round(component * SCALE)));

/** Apart from `dot`, because a loop that has met only one kind of array runs much faster. */
function cosine(a: Int8Array, b: Int8Array): number {
  let sum = 0;
  for (let at = 0; at < DIMENSIONS; at++) sum += (a[at] as number) * (b[at] as number);
  return sum / SCALE ** 2;
}

interface Embedded {
  terms: [term: string, vector: Int8Array][];
  entries: Int8Array[];
}

/**
 * Word vectors, with which a search finds "reboot" for "restart".
 *
 *     rank([{ name, index, hit, meanings: lexicon.meanings(index, terms(query)) }], query, 5)
 */
export class Lexicon {
  readonly #components: Int8Array;
  readonly #positions: Map<string, number>;
  readonly #embedded = new WeakMap<SearchIndex, Embedded>();

  constructor(bytes: Uint8Array) {
    const [version, count = 0] = new Uint32Array(
      Uint8Array.from(bytes.subarray(0, HEADER_BYTES)).buffer,
    );
    if (version !== FORMAT_VERSION) throw new Error(`The lexicon has format ${version}`);
    this.#components = new Int8Array(
      bytes.buffer,
      bytes.byteOffset + HEADER_BYTES,
      count * DIMENSIONS,
    );
    const names = new TextDecoder().decode(bytes.subarray(HEADER_BYTES + count * DIMENSIONS));
    this.#positions = new Map(names.split("\n").map((term, at) => [term, at]));
  }

  /** Those of `terms` that it knows. The index is embedded on its first use. */
  meanings(index: SearchIndex, terms: string[]): Map<string, Meaning> {
    const meanings = new Map<string, Meaning>();
    for (const term of terms) {
      const vector = this.#vectorOf(term);
      if (!vector || meanings.has(term)) continue;
      const embedded = this.#embedded.get(index) ?? this.#embed(index);
      const related: Meaning["related"] = [];
      for (const [other, its] of embedded.terms) {
        const likeness = cosine(vector, its);
        if (likeness > MIN_LIKENESS && other !== term) related.push([other, likeness]);
      }
      meanings.set(term, {
        related: related.sort((a, b) => b[1] - a[1]).slice(0, MAX_RELATED),
        affinity: new Float32Array(embedded.entries.map((entry) => cosine(vector, entry))),
      });
    }
    return meanings;
  }

  #vectorOf(term: string): Int8Array | undefined {
    const at = this.#positions.get(term);
    return at === undefined
      ? undefined
      : this.#components.subarray(at * DIMENSIONS, (at + 1) * DIMENSIONS);
  }

  #embed(index: SearchIndex): Embedded {
    const terms: Embedded["terms"] = [];
    const sums = index.entries.map(() => new Float32Array(DIMENSIONS));
    for (const term of Object.keys(index.postings)) {
      const vector = this.#vectorOf(term);
      if (!vector) continue;
      terms.push([term, vector]);
      // A rarer word says more, and Zipf's law gives its rarity from its position.
      const rarity = Math.log(50 + (this.#positions.get(term) ?? 0));
      for (const [id, fields] of postingsOf(index, term)) {
        const share = SHARES.reduce((sum, [bit, part]) => (fields & bit ? sum + part : sum), 0);
        if (share > 0) addTo(sums[id] as Float32Array, vector, share * rarity);
      }
    }
    const embedded = { terms, entries: centred(sums.map(unit)).map(quantise) };
    this.#embedded.set(index, embedded);
    return embedded;
  }
}
