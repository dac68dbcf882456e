import { isPlainName, type Value } from "./values.ts";

const KEY_END = /\s*:/y;

/**
 * Every string in a JSON text. Scanning for them, unlike `JSON.parse`, also reads a truncated
 * document, both values of a repeated key, and any depth of nesting.
 */
export function jsonValues(json: string): Value[] {
  const values: Value[] = [];
  let name: string | undefined;
  for (let open = json.indexOf('"'); open !== -1; ) {
    const close = closingQuote(json, open);
    const text = json.slice(open + 1, close);
    KEY_END.lastIndex = close + 1;
    const isKey = KEY_END.test(json);
    if (isKey) name = isPlainName(text) ? text : undefined;
    if (text && !(isKey && name)) values.push({ part: "json", name, text });
    open = json.indexOf('"', close + 1);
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
