import { isPlainName, type Value } from "./values.ts";

const KEY_END = /\s*:/y;
/** Anything but JSON's punctuation, numbers and the letters of `true`, `false` and `null`. */
const NOT_JSON = /[^\s\d[\]{}:,.+\-Eaeflnrstu]/;

type Key = Pick<Value, "name" | "label">;

/**
 * Every string in a JSON text. Scanning for them, unlike `JSON.parse`, also reads a truncated
 * document, both values of a repeated key, and any depth of nesting.
 */
export function jsonValues(json: string): Value[] {
  const values: Value[] = [];
  const outer: Key[] = [];
  let key: Key = { label: "" };
  for (let at = 0; at < json.length; ) {
    const quote = json.indexOf('"', at);
    const open = quote === -1 ? json.length : quote;
    // Lenient parsers also take strings in single quotes, or in none.
    const between = json.slice(at, open);
    if (NOT_JSON.test(between)) {
      key = { label: key.label };
      values.push({ part: "json", ...key, text: between });
    }
    // After an object, its last key no longer names what follows.
    for (const mark of between) {
      if (mark === "{") outer.push(key);
      else if (mark === "}") key = outer.pop() ?? { label: "" };
    }

    const close = closingQuote(json, open);
    const text = json.slice(open + 1, close);
    at = close + 1;
    KEY_END.lastIndex = at;
    const isKey = KEY_END.test(json);
    if (isKey)
      key = {
        name: isPlainName(text) ? text : undefined,
        label: `${outer.at(-1)?.label ?? ""} ${text}`,
      };
    if (text && !(isKey && key.name)) values.push({ part: "json", ...key, text });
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
