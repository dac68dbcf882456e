const STOP_WORDS = new Set(
  `a an the of to for in on at by from with as and or is are be was it its this that these those my
   our your their me us we i you do does can will has have there if whether so then than into via
   please want need some any given specific specified existing`.split(/\s+/),
);

/** Lower-case words, with `camelCase`, `snake_case` and paths taken apart. */
export function words(text: string): string[] {
  return (
    text
      .replace(/['’]s\b/g, "")
      .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
      .replace(/(\p{Lu}{2,})(\p{Lu}\p{Ll}{2})/gu, "$1 $2")
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  );
}

/** A light English stemmer: it only has to give the forms of one word the same ending. */
export function stem(word: string): string {
  if (word.length <= 3) return word === "ips" || word === "ids" ? word.slice(0, 2) : word;
  return word
    .replace(/(?<=...)is(e[sd]?|ing|ations?)$/, "iz$1")
    .replace(/scrib(e[sd]?|ing)$/, "script")
    .replace(/ie[sd]$/, "y")
    .replace(/(?<![sui])s$/, "")
    .replace(/(?<=...)ication$/, "y")
    .replace(/(?<=...)(?:ing|(?<!e)ed|(?<=[st])ion)$/, "")
    .replace(/(?<=..)([b-df-hj-rt-z])\1$/, "$1")
    .replace(/(?<=...)e$/, "");
}

export function terms(text: string): string[] {
  return words(text)
    .filter((word) => !STOP_WORDS.has(word))
    .map(stem);
}
