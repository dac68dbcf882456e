/** A name further than this many edits from every known one gets no suggestion. */
const MAX_EDITS = 3;

/** Returns "; did you mean …?" for the nearest known name, or nothing. */
export function suggest(name: string, known: Iterable<string>): string {
  let best = { hint: "", edits: Math.min(MAX_EDITS + 1, name.length) };
  for (const candidate of known) {
    const edits = editDistance(name.toLowerCase(), candidate);
    if (edits < best.edits) best = { hint: `; did you mean \`${candidate}\`?`, edits };
  }
  return best.hint;
}

function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length }, (_, column) => column + 1);
  for (let i = 0; i < a.length; i++) {
    let diagonal = i;
    let left = i + 1;
    row = row.map((above, j) => {
      left = Math.min(above + 1, left + 1, diagonal + Number(a[i] !== b[j]));
      diagonal = above;
      return left;
    });
  }
  return row.at(-1) ?? a.length;
}
