import { CHUNK, chunkReader, LINK, type OperationRow } from "./format.ts";
import { asObject, isObject, type JsonObject } from "./json.ts";
import type { SearchIndex } from "./search/build.ts";

export interface Operation {
  /** Position in the archive, and in its search index. */
  id: number;
  /** Upper case. */
  method: string;
  path: string;
  summary: string;
  /** The operation's `x-scope`, or its `x-scopes`, of which any will do, with spaces between. */
  scope: string | undefined;
  chunk: number;
}

/** Defines a plain-looking property whose value is computed on first use. */
export function defineLazy(target: object, key: string, load: () => unknown): void {
  const settle = (value: unknown) => {
    Reflect.defineProperty(target, key, { value, writable: true });
    return value;
  };
  Object.defineProperty(target, key, {
    get: () => settle(load()),
    set: settle,
    enumerable: true,
    configurable: true,
  });
}

/** Copies properties without reading them, so that lazy ones stay lazy. */
function forward<T extends object>(target: T, source: JsonObject): T {
  for (const key of Object.keys(source)) defineLazy(target, key, () => source[key]);
  return target;
}

/** A compiled document. Opening one parses nothing; each chunk is parsed once, when first read. */
export class Archive {
  readonly #text: (id: number) => string;
  readonly #chunks = new Map<number, unknown>();
  readonly #chunkOf = new WeakMap<object, number>();
  #operations: Operation[] | undefined;
  #searchIndex: SearchIndex | undefined;

  constructor(bytes: Uint8Array) {
    this.#text = chunkReader(bytes);
  }

  get operations(): Operation[] {
    this.#operations ??= (JSON.parse(this.#text(CHUNK.operations)) as OperationRow[]).map(
      (row, id) => ({
        id,
        method: row[0],
        path: row[1],
        summary: row[2],
        chunk: row[3],
        scope: row[4],
      }),
    );
    return this.#operations;
  }

  get searchIndex(): SearchIndex {
    this.#searchIndex ??= JSON.parse(this.#text(CHUNK.search)) as SearchIndex;
    return this.#searchIndex;
  }

  /** Everything in the document but `paths`. */
  get root(): JsonObject {
    return asObject(this.#chunk(CHUNK.root));
  }

  /** The OpenAPI operation object. */
  definition(operation: Operation): JsonObject {
    return asObject(this.#chunk(operation.chunk));
  }

  /** The `$ref` that led to this object, if one did. */
  refOf(value: object): string | undefined {
    const id = this.#chunkOf.get(value);
    if (id === undefined) return undefined;
    return (this.#chunk(CHUNK.names) as Record<number, string>)[id];
  }

  /** The document as ordinary objects, in which every `$ref` reads as its target. */
  document(paths: () => object = () => this.paths(this.operations)): JsonObject {
    const document = forward({}, this.root);
    defineLazy(document, "paths", paths);
    return document;
  }

  /** A document's `paths`, with only these operations. */
  paths(operations: Operation[]): Record<string, JsonObject> {
    const paths: Record<string, JsonObject> = {};
    for (const operation of operations) {
      const item = paths[operation.path] ?? {};
      item[operation.method.toLowerCase()] = this.#standIn(operation);
      paths[operation.path] = item;
    }
    return paths;
  }

  readonly #unfilled = new Map<object, Operation>();

  /** Scanning summaries is the commonest search, so those are answered with no chunk parsed. */
  #standIn(operation: Operation): JsonObject {
    const target = { summary: operation.summary };
    this.#unfilled.set(target, operation);
    return new Proxy(target, this.#fillOnUse);
  }

  readonly #fillOnUse: ProxyHandler<JsonObject> = {
    get: (target, key) => (key === "summary" ? target[key] : Reflect.get(this.#fill(target), key)),
    set: (target, key, value) => Reflect.set(this.#fill(target), key, value),
    has: (target, key) => key in this.#fill(target),
    ownKeys: (target) => Reflect.ownKeys(this.#fill(target)),
    getOwnPropertyDescriptor: (target, key) =>
      Reflect.getOwnPropertyDescriptor(this.#fill(target), key),
    deleteProperty: (target, key) => Reflect.deleteProperty(this.#fill(target), key),
  };

  #fill(target: JsonObject): JsonObject {
    const operation = this.#unfilled.get(target);
    this.#unfilled.delete(target);
    return operation ? forward(target, this.definition(operation)) : target;
  }

  #chunk(id: number): unknown {
    if (this.#chunks.has(id)) return this.#chunks.get(id);
    const parsed: unknown = JSON.parse(this.#text(id));
    const value = isLink(parsed) ? this.#follow(parsed) : this.#attachLinks(parsed);
    this.#chunks.set(id, value);
    if (isObject(value) && !this.#chunkOf.has(value)) this.#chunkOf.set(value, id);
    return value;
  }

  #attachLinks(value: unknown): unknown {
    if (typeof value !== "object" || value === null) return value;
    for (const [key, child] of Object.entries(value)) {
      if (isLink(child)) defineLazy(value, key, () => this.#follow(child));
      else this.#attachLinks(child);
    }
    return value;
  }

  #follow({ [LINK]: id, ...overrides }: Link): unknown {
    const target = this.#chunk(id);
    if (!isObject(target) || Object.keys(overrides).length === 0) return target;
    const merged = forward(forward({}, target), asObject(this.#attachLinks(overrides)));
    this.#chunkOf.set(merged, id);
    return merged;
  }
}

type Link = JsonObject & { [LINK]: number };

function isLink(value: unknown): value is Link {
  return isObject(value) && typeof value[LINK] === "number";
}
