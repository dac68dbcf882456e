import { DIMENSIONS, packLexicon } from "./lexicon.ts";
import { terms } from "./terms.ts";
import { addTo, centred, dot, unit } from "./vectors.ts";

const POWER_ITERATIONS = 12;

/**
 * Makes a lexicon from a sentence model, by embedding each word of its vocabulary alone. A search
 * then needs no model, which could not run in the time that one has.
 */
export async function distil(
  vocabulary: string[],
  embed: (words: string[]) => Promise<Float32Array[]>,
): Promise<Uint8Array> {
  const wordOf = new Map<string, string>();
  for (const word of vocabulary.filter((token) => /^[a-z]{2,}$/.test(token))) {
    const [term] = terms(word);
    if (term && word.length < (wordOf.get(term)?.length ?? Infinity)) wordOf.set(term, word);
  }
  const vectors = centred((await embed([...wordOf.values()])).map(unit));
  const axes = principalAxes(vectors);
  const reduced = vectors.map((vector) => Float32Array.from(axes, (axis) => dot(axis, vector)));
  return packLexicon(
    new Map([...wordOf.keys()].map((term, at) => [term, reduced[at] as Float32Array])),
  );
}

/** The `DIMENSIONS` directions in which `vectors` vary most, by orthogonal iteration. */
function principalAxes(vectors: Float32Array[]): Float32Array[] {
  const columns = Array.from(vectors[0] ?? [], (_, at) =>
    Float32Array.from(vectors, (vector) => vector[at] ?? 0),
  );
  const covariance = columns.map((a) => Float32Array.from(columns, (b) => dot(a, b)));
  let axes: Float32Array[] = covariance.slice(0, DIMENSIONS);
  for (let round = 0; round < POWER_ITERATIONS; round++) {
    const next: Float32Array[] = [];
    for (const axis of axes) {
      const turned = Float32Array.from(covariance, (row) => dot(row, axis));
      for (const earlier of next) addTo(turned, earlier, -dot(turned, earlier));
      next.push(unit(turned));
    }
    axes = next;
  }
  return axes;
}
