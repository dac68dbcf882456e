import { type Corpus, rank } from "@selvedge/openapi-index";
import { type Library, type OpenSpec, TOOL_METHOD, toolPath } from "./library.ts";
import { withHidden } from "./namespace.ts";

const DEFAULT_HITS = 10;

/** A script's `search(words, limit)`. */
export function searcher({ whyWordsAlone, notices }: Library, corpora: () => Corpus<object>[]) {
  return (words: unknown, options?: number | { limit?: number }) => {
    const text = Array.isArray(words) ? words.join(" ") : words;
    if (typeof text !== "string") throw new TypeError("search takes a string of plain words");
    const limit = typeof options === "number" ? options : options?.limit;
    if (whyWordsAlone) notices.add(`Ranked by words alone, not by meaning: ${whyWordsAlone}.`);
    return rank(corpora(), text, limit ?? DEFAULT_HITS);
  };
}

/** Every hit knows its `api`, so that any `describe` takes it, and shows it if `showsApi`. */
export function operationCorpus(
  { name, archive, hidden, meanings }: OpenSpec,
  showsApi: boolean,
): Corpus<object> {
  return {
    name,
    index: archive.searchIndex,
    meanings,
    hit(id) {
      const operation = hidden.has(id) ? undefined : archive.operations[id];
      if (!operation) return undefined;
      const { method, path, summary } = operation;
      const hit = { method, path, summary };
      return showsApi ? { api: name, ...hit } : withHidden(hit, { api: name });
    },
  };
}

export function toolCorpora({ servers, notices }: Library): Corpus<object>[] {
  return Object.entries(servers).flatMap(([server, attempt]) => {
    if ("error" in attempt) {
      notices.add(`Not searched: ${attempt.error.message}`);
      return [];
    }
    const { tools, index, meanings } = attempt.value;
    const hit = (id: number) => {
      const tool = tools[id];
      if (!tool) return undefined;
      const { name, summary } = tool;
      return { method: TOOL_METHOD, path: toolPath(server, tool), summary, server, tool: name };
    };
    return { name: server, index, meanings, hit };
  });
}
