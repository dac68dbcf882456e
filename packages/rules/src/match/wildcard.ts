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

/** Matches the whole text. Taking each part at its first place needs no backtracking. */
export function wildcardMatcher(parts: readonly string[]): (text: string) => boolean {
  const [prefix = "", ...middle] = parts;
  const suffix = middle.pop();
  if (suffix === undefined) return (text) => text === prefix;

  return (text) => {
    if (!text.startsWith(prefix) || !text.endsWith(suffix)) return false;
    let position = prefix.length;
    for (const part of middle) {
      const found = text.indexOf(part, position);
      if (found < 0) return false;
      position = found + part.length;
    }
    return position <= text.length - suffix.length;
  };
}
