import {
  Archive,
  type Corpus,
  defineLazy,
  describeOperation,
  findOperation,
  type Operation,
  rank,
  suggestOperations,
  typeOf,
} from "@selvedge/openapi-index";
import { archiveModule, type SearchGlobals, type Tool } from "../sandbox/protocol.ts";
import { defineMisplaced, memberOf, namespace, unwrap, withHidden } from "./namespace.ts";

const DEFAULT_HITS = 10;
/** Stands for the method in a search hit that is an MCP tool. */
const TOOL_METHOD = "MCP";

interface OpenSpec {
  name: string;
  archive: Archive;
  /** Those that the caller may use. */
  operations(): Operation[];
  hidden: Set<number>;
}

/** Defines `spec`, `specs`, `searchAll` and `mcp`. Returns a lookup of the `$ref` to a value. */
export async function defineSearchGlobals(globals: SearchGlobals, notices: Set<string>) {
  const open = await openSpecs(globals);
  const specs: Record<string, object> = {};
  for (const [name, attempt] of Object.entries(globals.specs)) {
    defineLazy(specs, name, () => {
      unwrap(attempt);
      return documentOf(
        open.find((spec) => spec.name === name),
        open,
        globals,
        notices,
      );
    });
  }
  const mcp: Record<string, object> = {};
  for (const [name, attempt] of Object.entries(globals.servers)) {
    const server = {};
    defineLazy(server, "tools", () => unwrap(attempt).tools);
    mcp[name] = namespace(
      memberOf("mcp", name),
      server,
      "Read .tools, and call them with the execute tool.",
    );
  }

  const { defaultApi } = globals;
  defineLazy(globalThis, "spec", () =>
    defaultApi === undefined ? documentOf(undefined, open, globals, notices) : specs[defaultApi],
  );
  Object.assign(globalThis, {
    specs: namespace("specs", specs),
    mcp: namespace("mcp", mcp),
    searchAll: searcher(() => {
      for (const attempt of Object.values(globals.specs)) {
        if ("error" in attempt) notices.add(`Not searched: ${attempt.error.message}`);
      }
      const corpora = open.map((spec) => operationCorpus(spec, { api: spec.name }));
      return [...corpora, ...toolCorpora(globals, notices)];
    }),
  });
  defineMisplaced(["api", "apis", "cloudflare"], "make requests with the execute tool");

  return (value: object) => open.map(({ archive }) => archive.refOf(value)).find(Boolean);
}

async function openSpecs({ specs }: SearchGlobals): Promise<OpenSpec[]> {
  const open: OpenSpec[] = [];
  for (const [name, attempt] of Object.entries(specs)) {
    if ("error" in attempt) continue;
    const module: { default: ArrayBuffer } = await import(archiveModule(attempt.value.digest));
    const archive = new Archive(new Uint8Array(module.default));
    const hidden = new Set(attempt.value.hidden);
    const operations = () => archive.operations.filter(({ id }) => !hidden.has(id));
    open.push({ name, archive, hidden, operations });
  }
  return open;
}

/** Without a `spec`, the document is empty and its helpers know only MCP tools. */
function documentOf(
  spec: OpenSpec | undefined,
  open: OpenSpec[],
  globals: SearchGlobals,
  notices: Set<string>,
) {
  const isDefault = spec?.name === globals.defaultApi;
  return withHidden(spec?.archive.document(spec.operations) ?? { paths: {} }, {
    search: searcher(() => [
      ...(spec ? [operationCorpus(spec)] : []),
      ...(isDefault ? toolCorpora(globals, notices) : []),
    ]),
    describe(first: unknown, second?: unknown): string {
      const { api, method, path } = describeArguments(first, second);
      if (method === TOOL_METHOD) return describeTool(globals, path);
      // Hits from any API end up at the default one's `describe`, with or without their `api`.
      const others = open.filter(({ name }) => (api ? name === api : isDefault));
      for (const owner of spec && !api ? [spec, ...others] : others) {
        const operation = findOperation(owner.operations(), method, path);
        const client = owner.name === globals.defaultApi ? "api" : memberOf("apis", owner.name);
        if (operation) return describeOperation(owner.archive, operation, client);
      }
      const advice = [
        spec && suggestOperations(spec.operations(), method, path),
        isDefault && "For another API, use specs.<name>.describe.",
      ];
      const missing = `${api ?? spec?.name ?? "spec"} has no ${method} ${path} that you may use.`;
      throw new Error([missing, ...advice].filter(Boolean).join("\n"));
    },
  });
}

/** Accepts `("GET", "/a")`, `("GET /a")` and a search hit. */
function describeArguments(first: unknown, second: unknown) {
  const hit = Object(first);
  const [method, path] =
    typeof first !== "string"
      ? [hit.method, hit.path]
      : typeof second === "string"
        ? [first, second]
        : first.trim().split(/\s+/);
  if (typeof method !== "string" || typeof path !== "string") {
    throw new TypeError('describe takes a method and a path, as in describe("GET", "/items")');
  }
  const api = typeof hit.api === "string" ? hit.api : undefined;
  return { api, method: method.toUpperCase(), path };
}

function searcher(corpora: () => Corpus<object>[]) {
  return (words: unknown, options?: number | { limit?: number }) => {
    const text = Array.isArray(words) ? words.join(" ") : words;
    if (typeof text !== "string") throw new TypeError("search takes a string of plain words");
    const limit = typeof options === "number" ? options : options?.limit;
    return rank(corpora(), text, limit ?? DEFAULT_HITS);
  };
}

function operationCorpus({ archive, hidden }: OpenSpec, extra = {}): Corpus<object> {
  return {
    index: archive.searchIndex,
    hit(id) {
      const operation = hidden.has(id) ? undefined : archive.operations[id];
      if (!operation) return undefined;
      const { method, path, summary } = operation;
      return { ...extra, method, path, summary };
    },
  };
}

const toolPath = (server: string, tool: Tool) => `mcp.${server}.${tool.name}`;

function toolCorpora({ servers }: SearchGlobals, notices: Set<string>): Corpus<object>[] {
  return Object.entries(servers).flatMap(([server, attempt]) => {
    if ("error" in attempt) {
      notices.add(`Not searched: ${attempt.error.message}`);
      return [];
    }
    const { tools, index } = attempt.value;
    const hit = (id: number) => {
      const tool = tools[id];
      if (!tool) return undefined;
      const { name, summary } = tool;
      return { method: TOOL_METHOD, path: toolPath(server, tool), summary, server, tool: name };
    };
    return { index, hit };
  });
}

function describeTool({ servers }: SearchGlobals, path: string): string {
  for (const [server, attempt] of Object.entries(servers)) {
    if (!path.startsWith(`mcp.${server}.`)) continue;
    const tool = unwrap(attempt).tools.find((one) => toolPath(server, one) === path);
    if (!tool) continue;
    const input = typeOf(tool.inputSchema, { direction: "request", budget: 2400 });
    const output = typeOf(tool.outputSchema, { direction: "response", budget: 500 });
    const call = `${memberOf("mcp", server)}.call(${JSON.stringify(tool.name)}, ${input})`;
    return `// ${tool.summary}\n${call}: ${output}`;
  }
  throw new Error(`There is no tool ${path} that you may use. See mcp.<name>.tools.`);
}
