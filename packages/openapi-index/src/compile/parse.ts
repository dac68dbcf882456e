import { type Document, isMap, isScalar, LineCounter, parseAllDocuments } from "yaml";

const YAML_OPTIONS = {
  merge: true,
  // Its check takes quadratic time, and published documents repeat keys that do not matter.
  uniqueKeys: false,
  logLevel: "error",
} as const;
const MAX_ALIASES = 10_000;

/** Parses the text of a JSON or YAML document. Errors say where. */
export function parseDocument(source: string): unknown {
  const text = source.replace(/^\uFEFF/, "");
  if (text.trimStart().startsWith("<")) {
    throw new Error("This is a web page or XML. Give the JSON or YAML document itself");
  }
  // JSON is YAML too, but JSON.parse is about a hundred times faster.
  if (text.trimStart().startsWith("{")) return JSON.parse(text);
  return parseYaml(text.replace(/\r\n?/g, "\n"));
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

/** Of a key that is written twice only the last counts, which in these places loses operations. */
function refuseRepeats(document: Document, lineOf: (offset?: number) => number): void {
  const paths = document.get("paths");
  const pathItems = isMap(paths) ? paths.items.map(({ value }) => value) : [];
  for (const map of [document.contents, paths, ...pathItems].filter(isMap)) {
    const lines = new Map<unknown, number>();
    for (const { key } of map.items) {
      if (!isScalar(key)) continue;
      const [first, line] = [lines.get(key.value), lineOf(key.range?.[0])];
      if (first) throw new Error(`${key.value} is at line ${first} and again at line ${line}`);
      lines.set(key.value, line);
    }
  }
}
