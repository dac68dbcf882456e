import { defineLazy, suggestOperations } from "@selvedge/openapi-index";
import { memberOf } from "../member.ts";
import type { SearchGlobals } from "../sandbox/protocol.ts";
import { describe } from "./describe.ts";
import { type Library, type OpenSpec, openLibrary } from "./library.ts";
import { namespace, onMiss, unwrap, withHidden } from "./namespace.ts";
import { operationCorpus, searcher, toolCorpora } from "./search.ts";

/** Defines `spec`, `specs`, `searchAll` and `mcp`. Returns a lookup of the `$ref` to a value. */
export async function defineSearchGlobals(globals: SearchGlobals, notices: Set<string>) {
  const library = await openLibrary(globals, notices);
  const specs: Record<string, object> = {};
  for (const [name, attempt] of Object.entries(globals.specs)) {
    defineLazy(specs, name, () => {
      unwrap(attempt);
      return documentOf(
        library.specs.find((spec) => spec.name === name),
        library,
      );
    });
  }
  const mcp: Record<string, object> = {};
  for (const [name, attempt] of Object.entries(globals.servers)) {
    const server = {};
    defineLazy(server, "tools", () => unwrap(attempt).tools);
    const advice = "Read .tools, and call them with the execute tool.";
    mcp[name] = namespace(memberOf("mcp", name), server, advice);
  }

  const { defaultApi } = globals;
  defineLazy(globalThis, "spec", () =>
    defaultApi === undefined ? documentOf(undefined, library) : specs[defaultApi],
  );
  Object.assign(globalThis, {
    specs: namespace("specs", specs),
    mcp: namespace("mcp", mcp),
    searchAll: searcher(library, () => {
      for (const attempt of Object.values(globals.specs)) {
        if ("error" in attempt) notices.add(`Not searched: ${attempt.error.message}`);
      }
      const corpora = library.specs.map((spec) => operationCorpus(spec, true));
      return [...corpora, ...toolCorpora(library)];
    }),
  });

  return (value: object) => library.specs.map(({ archive }) => archive.refOf(value)).find(Boolean);
}

/** Without a `spec`, the document is empty and its helpers know only MCP tools. */
function documentOf(spec: OpenSpec | undefined, library: Library) {
  const isDefault = spec?.name === library.defaultApi;
  const document = spec?.archive.document(() => pathsOf(spec, library.notices));
  return withHidden(document ?? { paths: {} }, {
    search: searcher(library, () => [
      ...(spec ? [operationCorpus(spec, false)] : []),
      ...(isDefault ? toolCorpora(library) : []),
    ]),
    describe: (...call: unknown[]) => describe(call, spec, library),
  });
}

/** The first path that a script asks for in vain gets a notice of what is near it. */
function pathsOf({ archive, operations }: OpenSpec, notices: Set<string>) {
  let advised = false;
  return onMiss(archive.paths(operations()), (path) => {
    if (advised || !path.startsWith("/")) return;
    advised = true;
    notices.add(`paths has no ${path}. ${suggestOperations(operations(), "GET", path)}`);
  });
}
