import { distance } from "fastest-levenshtein";

/** A name further than this many edits from every known one gets no suggestion. */
const MAX_EDITS = 3;

/** Returns "; did you mean …?" for the nearest known name, or nothing. */
export function suggest(name: string, known: Iterable<string>): string {
  let best = { hint: "", edits: Math.min(MAX_EDITS + 1, name.length) };
  for (const candidate of known) {
    const edits = distance(name.toLowerCase(), candidate);
    if (edits < best.edits) best = { hint: `; did you mean \`${candidate}\`?`, edits };
  }
  return best.hint;
}
