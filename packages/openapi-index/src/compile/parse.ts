import { type Document, isMap, isScalar, LineCounter, parseAllDocuments } from "yaml";

const YAML_OPTIONS = {
  merge: true,
  // Its check takes quadratic time, and published documents repeat keys that do not matter.
  uniqueKeys: false,
  logLevel: "error",
} as const;
const MAX_ALIASES = 10_000;
const JSON_TOKEN = /[{}]|"([^"\\]*(?:\\.[^"\\]*)*)"(\s*:)?/g;

/** Parses the text of a JSON or YAML document. Errors say where. */
export function parseDocument(source: string): unknown {
  const text = source.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  if (text.trimStart().startsWith("<")) {
    throw new Error("This is a web page or XML. Give the JSON or YAML document itself");
  }
  // JSON is YAML too, but JSON.parse is about a hundred times faster.
  return text.trimStart().startsWith("{") ? parseJson(text) : parseYaml(text);
}

// Of a key that is written twice only the last counts. At the top, in `paths` and in a path item,
// that loses operations.

const repeated = (key: unknown, first: number, second: number) =>
  new Error(`${key} is at line ${first} and again at line ${second}`);

function parseJson(text: string): unknown {
  const document: unknown = JSON.parse(text);
  const lineOf = (offset: number) => text.slice(0, offset).split("\n").length;
  const open: Map<string, number>[] = [];
  let section = "";
  for (const { 0: token, 1: key, 2: colon, index } of text.matchAll(JSON_TOKEN)) {
    if (token === "{") open.push(new Map());
    else if (token === "}") open.pop();
    if (key === undefined || !colon) continue;
    if (open.length === 1) section = key;
    else if (section !== "paths" || open.length > 3) continue;
    const first = open.at(-1)?.get(key);
    if (first !== undefined) throw repeated(key, lineOf(first), lineOf(index));
    open.at(-1)?.set(key, index);
  }
  return document;
}

function parseYaml(text: string): unknown {
  const lineCounter = new LineCounter();
  const lineOf = (offset = 0) => lineCounter.linePos(offset).line;
  const all = parseAllDocuments(text, { ...YAML_OPTIONS, lineCounter });
  const [error] = all.flatMap(({ errors }) => errors);
  if (error) throw new Error(`It is neither JSON nor YAML. ${error.message.trimEnd()}`);
  const [document, second] = all.filter(({ contents }) => !isScalar(contents) || contents.value);
  if (second) throw new Error(`A second YAML document begins at line ${lineOf(second.range[0])}`);
  if (document) refuseRepeats(document, lineOf);
  return document?.toJS({ maxAliasCount: MAX_ALIASES });
}

function refuseRepeats(document: Document, lineOf: (offset?: number) => number): void {
  const paths = document.get("paths");
  const pathItems = isMap(paths) ? paths.items.map(({ value }) => value) : [];
  for (const map of [document.contents, paths, ...pathItems].filter(isMap)) {
    const lines = new Map<unknown, number>();
    for (const { key } of map.items) {
      if (!isScalar(key)) continue;
      const [first, line] = [lines.get(key.value), lineOf(key.range?.[0])];
      if (first) throw repeated(key.value, first, line);
      lines.set(key.value, line);
    }
  }
}
