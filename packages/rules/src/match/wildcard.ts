/** Splits a pattern at its stars, or returns why it is not valid. */
export function parseWildcard(pattern: string): string[] | { error: string } {
  const parts: string[] = [];
  let part = "";
  for (const [piece] of pattern.matchAll(/\\.?|\*+|[^\\*]+/gs)) {
    if (piece === "*") {
      parts.push(part);
      part = "";
    } else if (piece === "\\*" || piece === "\\\\") part += piece[1];
    else if (piece.startsWith("*")) return { error: "a wildcard cannot have two stars in a row" };
    else if (piece.startsWith("\\")) return { error: "a wildcard can escape only \\* and \\\\" };
    else part += piece;
  }
  return [...parts, part];
}

/** Where a star's text starts and ends. */
export type Capture = readonly [start: number, end: number];

/**
 * Matches the whole text, and adds what each star took to `captures`. Taking each part at its
 * first place needs no backtracking.
 */
export function wildcardMatcher(
  parts: readonly string[],
): (text: string, captures?: Capture[]) => boolean {
  const [prefix = "", ...middle] = parts;
  const suffix = middle.pop();
  if (suffix === undefined) return (text) => text === prefix;

  return (text, captures) => {
    if (!text.startsWith(prefix) || !text.endsWith(suffix)) return false;
    let position = prefix.length;
    for (const part of middle) {
      const found = text.indexOf(part, position);
      if (found < 0) return false;
      captures?.push([position, found]);
      position = found + part.length;
    }
    captures?.push([position, text.length - suffix.length]);
    return position <= text.length - suffix.length;
  };
}
