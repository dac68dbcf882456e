/**
 * Compiles a SQL `LIKE` pattern. The runs between `%` have fixed lengths, so taking the leftmost
 * match of each is always right, and nothing backtracks however many `%` there are.
 */
export function compileLike(pattern: string): (text: string) => boolean {
  const sources = ["^"];
  for (const [token] of pattern.matchAll(/\\.|./gsu)) {
    if (token === "%") {
      sources.push("");
    } else {
      const literal = [...token].at(-1)?.codePointAt(0)?.toString(16);
      sources[sources.length - 1] += token === "_" ? "." : `\\u{${literal}}`;
    }
  }
  sources[sources.length - 1] += "$";
  const runs = sources.map((source) => new RegExp(source, "gsu"));

  return (text) => {
    let position = 0;
    for (const run of runs) {
      run.lastIndex = position;
      if (!run.test(text)) return false;
      position = run.lastIndex;
    }
    return true;
  };
}
