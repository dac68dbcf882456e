import { isPlainName, type Value } from "./values.ts";

const KEY_END = /\s*:/y;
/** Anything but JSON's punctuation, numbers and the letters of `true`, `false` and `null`. */
const NOT_JSON = /[^\s\d[\]{}:,.+\-Eaeflnrstu]/;

/**
 * Every string in a JSON text. Scanning for them, unlike `JSON.parse`, also reads a truncated
 * document, both values of a repeated key, and any depth of nesting.
 */
export function jsonValues(json: string): Value[] {
  const values: Value[] = [];
  let name: string | undefined;
  for (let at = 0; at < json.length; ) {
    const quote = json.indexOf('"', at);
    const open = quote === -1 ? json.length : quote;
    // Lenient parsers also take strings in single quotes, or in none.
    const between = json.slice(at, open);
    if (NOT_JSON.test(between)) values.push({ part: "json", name, text: between });

    const close = closingQuote(json, open);
    const text = json.slice(open + 1, close);
    at = close + 1;
    KEY_END.lastIndex = at;
    const isKey = KEY_END.test(json);
    if (isKey) name = isPlainName(text) ? text : undefined;
    if (text && !(isKey && name)) values.push({ part: "json", name, text });
  }
  return values;
}

function closingQuote(json: string, open: number): number {
  for (let at = open + 1; at < json.length; at++) {
    if (json[at] === '"') return at;
    if (json[at] === "\\") at++;
  }
  return json.length;
}
